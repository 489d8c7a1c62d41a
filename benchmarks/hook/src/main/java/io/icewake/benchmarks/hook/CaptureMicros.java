package io.icewake.benchmarks.hook;

import io.icewake.model.mask.MaskedSql;
import io.icewake.model.mask.SqlMasker;
import io.icewake.spark.command.ClassifiedPlan;
import io.icewake.spark.dataset.Datasets;
import io.icewake.spark.dataset.Names;
import io.icewake.spark.mask.SparkSql;
import io.icewake.spark.plan.PlanContext;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.plan.PlanReader;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Masking and the plan walk, on a filtered projection of a given width. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class CaptureMicros {
  @Param({"5", "1000"})
  public int columns;

  private final SqlMasker masker = new SqlMasker(SparkSql.DIALECT, false, 500_000);
  private SparkSession spark;
  private String sql;
  private LogicalPlan plan;

  @Setup
  public void analyze() {
    spark = Drivers.start(Drivers.Hooks.NONE);
    new Workloads(spark).table("t" + columns, Workloads.join(columns, ",", c -> "c" + c + " int"));
    sql =
        "SELECT "
            + Workloads.join(columns, ", ", c -> "c" + c + " + 1 AS d" + c)
            + " FROM t"
            + columns
            + " WHERE c0 > 7";
    plan = spark.sql(sql).queryExecution().analyzed();
  }

  @TearDown
  public void stop() {
    spark.stop();
  }

  @Benchmark
  public MaskedSql mask() {
    return masker.mask(sql);
  }

  @Benchmark
  public PlanFacts readPlan() {
    return new PlanReader(new Datasets(new Names(spark)), PlanContext.NONE)
        .read(ClassifiedPlan.of(plan));
  }
}
