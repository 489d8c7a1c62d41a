package io.icewake.spark.plan;

import io.icewake.model.Omission;
import io.icewake.model.Read;
import io.icewake.spark.column.Traced;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of a checkpoint or a micro-batch came from. Spark hands them on as an RDD with no
 * plan.
 *
 * @param datasets the dataset of each read, by name
 */
public record RddOrigin(
    List<Read> reads,
    Map<String, DatasetRef> datasets,
    @Nullable Traced columns,
    List<Omission> omissions) {}
