package io.icewake.spark.support;

/** Names the nodes that cannot be linked against, since not every driver has their classes. */
public final class Nodes {
  private Nodes() {}

  /** Spark's own `nodeName` compiles a regular expression on each call. */
  public static String name(Object node) {
    return node.getClass().getSimpleName();
  }
}
