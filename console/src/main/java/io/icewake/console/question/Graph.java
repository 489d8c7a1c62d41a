package io.icewake.console.question;

import io.icewake.model.DatasetType;
import java.time.Instant;
import java.util.List;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Tables or columns, and the flows between them. The one that was asked about has level 0. */
public record Graph(List<Node> nodes, List<Edge> edges) {
  /**
   * A table or a column.
   *
   * @param level the number of steps downstream, or if negative upstream
   * @param more how many of its neighbours further out are not in the graph
   */
  public record Node(
      String table,
      @Nullable String column,
      DatasetType type,
      boolean dropped,
      int level,
      int more) {}

  /**
   * A flow.
   *
   * @param how the operations, or for columns what happened to the values
   * @param last absent where it lies after the time that was asked about
   * @param certain false if all statements behind it ended with an unknown outcome
   */
  public record Edge(
      String source,
      @Nullable String sourceColumn,
      String target,
      @Nullable String targetColumn,
      SortedSet<String> how,
      Instant first,
      @Nullable Instant last,
      boolean certain) {}
}
