package io.icewake.console.erasure;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What remains in one table, and the statements that would remove it. */
public final class Findings {
  /** A statement, and what is lost by running it. */
  public record Step(String sql, @Nullable String givesUp) {}

  final String table;
  private final List<Remnant> remnants = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private boolean withheld;

  public Findings(String table) {
    this.table = table;
  }

  public Findings add(Remnant.Kind kind, String detail) {
    return add(new Remnant(table, kind, detail));
  }

  /** Adds one that is listed under another name. */
  public Findings add(Remnant remnant) {
    remnants.add(remnant);
    return this;
  }

  void run(String sql) {
    run(sql, null);
  }

  void run(String sql, @Nullable String givesUp) {
    steps.add(new Step(sql, givesUp));
    if (sql.contains("${")) {
      withhold("Spark would replace the ${ in one of its names");
    }
  }

  /** Each statement relies on those before it, so the table gets all of them or none. */
  void withhold(String reason) {
    if (!withheld) {
      withheld = true;
      add(Remnant.Kind.UNKNOWN, "no statements are given, since " + reason);
    }
  }

  public List<Remnant> remnants() {
    return remnants;
  }

  public List<Step> steps() {
    return withheld ? List.of() : steps;
  }
}
