package io.icewake.spark.plan;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.Read;
import io.icewake.model.Write;
import io.icewake.spark.command.ClassifiedPlan;
import io.icewake.spark.dataset.DatasetRef;
import io.icewake.spark.dataset.Datasets;
import io.icewake.spark.dataset.Names;
import io.icewake.spark.shape.WriteOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;

/** Gives {@code icewake check} the lineage of a statement that is analyzed and never run. */
public final class PlanPreview {
  private PlanPreview() {}

  /** The record is not masked, and goes to no sink. */
  public static IcewakeRecord of(SparkSession session, LogicalPlan parsed, LogicalPlan analyzed) {
    ClassifiedPlan plan = ClassifiedPlan.of(analyzed);
    Operation operation = parsed instanceof MergeIntoTable ? Operation.MERGE : plan.operation();
    PlanContext context = new PlanContext(null, parsed, List.of(), List.of());
    PlanFacts facts =
        new PlanReader(new Datasets(new Names(session)), context).read(plan.as(operation));
    List<Read> reads = new ArrayList<>();
    for (Input input : facts.inputs()) {
      reads.add(input.toRead().build());
    }
    List<Write> writes = new ArrayList<>();
    for (Output output : facts.outputs()) {
      DatasetRef target = output.target().dataset();
      writes.add(
          Write.builder()
              .name(target.name())
              .type(target.type())
              .schema(target.schema())
              .columns(output.columns())
              .byPosition(output.options().contains(WriteOption.BY_POSITION))
              .build());
    }
    return IcewakeRecord.builder()
        .kind(Kind.STATEMENT)
        .id("")
        .startTime(Instant.EPOCH)
        .operation(operation)
        .reads(reads)
        .writes(writes)
        .resultColumns(facts.resultColumns())
        .influences(facts.influences())
        .incomplete(facts.omissions())
        .build();
  }
}
