package io.icewake.spark.column;

import io.icewake.model.Derivation;
import java.util.List;

/**
 * The stored columns that flow into a value.
 *
 * @param edges those that flow into the value as a whole
 * @param fields for a struct that the plan builds, or arrays of one: those of each field
 */
record Flow(List<Edge> edges, List<Flow> fields) {
  static final Flow NONE = new Flow(List.of(), List.of());

  /**
   * One source.
   *
   * @param sameShape whether each field of the value still comes from that field of the source
   */
  record Edge(SourceColumn source, Derivation how, boolean sameShape) {}

  static Flow of(SourceColumn source) {
    return new Flow(List.of(new Edge(source, Derivation.COPIED, true)), List.of());
  }

  /** The later of two derivations: what was aggregated once stays so, however it is copied on. */
  static Derivation strongest(Derivation one, Derivation other) {
    return one.compareTo(other) >= 0 ? one : other;
  }
}
