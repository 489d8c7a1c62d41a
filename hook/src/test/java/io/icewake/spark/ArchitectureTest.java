package io.icewake.spark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("/shaded/"))
          .importPackages("io.icewake");

  @Test
  void modulesDependOneWayDownToTheModel() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("model")
        .definedBy("io.icewake.model..")
        .layer("delivery")
        .definedBy("io.icewake.delivery..")
        .layer("sinks")
        .definedBy("io.icewake.sink..")
        .layer("hook")
        .definedBy("io.icewake.spark..")
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .whereLayer("delivery")
        .mayOnlyAccessLayers("model")
        .whereLayer("sinks")
        .mayOnlyAccessLayers("model", "delivery")
        .whereLayer("hook")
        .mayOnlyAccessLayers("model", "delivery")
        .check(PRODUCT);
  }

  @Test
  void theHooksPartsDependOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("support")
        .definedBy("io.icewake.spark.support")
        .layer("mask")
        .definedBy("io.icewake.spark.mask")
        .layer("iceberg")
        .definedBy("io.icewake.spark.iceberg..")
        .layer("column")
        .definedBy("io.icewake.spark.column")
        .layer("plan")
        .definedBy("io.icewake.spark.plan")
        .layer("metadata")
        .definedBy("io.icewake.spark.metadata")
        .layer("statement")
        .definedBy("io.icewake.spark.statement")
        .layer("signal")
        .definedBy("io.icewake.spark.signal")
        .whereLayer("support")
        .mayNotAccessAnyLayer()
        .whereLayer("mask")
        .mayOnlyAccessLayers("support")
        .whereLayer("iceberg")
        .mayOnlyAccessLayers("support", "mask")
        .whereLayer("column")
        .mayOnlyAccessLayers("support", "iceberg")
        .whereLayer("plan")
        .mayOnlyAccessLayers("support", "mask", "iceberg", "column")
        .whereLayer("metadata")
        .mayOnlyBeAccessedByLayers("statement")
        .whereLayer("statement")
        .mayOnlyBeAccessedByLayers("signal")
        .whereLayer("signal")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void onlyTheHookKnowsSpark() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.icewake.spark..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheBoundClassesLinkAgainstIcebergAndNothingAgainstThem() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.icewake.spark.iceberg.bound")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.iceberg..", "io.icewake.spark.iceberg.bound")
        .check(PRODUCT);
  }
}
