package io.icewake.spark.metadata;

import io.icewake.spark.iceberg.Definition;
import io.icewake.spark.plan.DatasetRef;

/** A table, view, namespace or function as its catalog had it at one moment. */
public record Loaded(DatasetRef dataset, Definition definition) {}
