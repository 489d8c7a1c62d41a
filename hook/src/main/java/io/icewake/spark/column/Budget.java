package io.icewake.spark.column;

/** Bounds the time and memory that one statement's column lineage may take. */
final class Budget {
  private final long limit;
  private final String unit;
  private long spent;

  Budget(long limit, String unit) {
    this.limit = limit;
    this.unit = unit;
  }

  void spend(int amount) {
    spent += amount;
    if (spent > limit) {
      throw new TooComplexException("column lineage needs more than " + limit + " " + unit);
    }
  }
}
