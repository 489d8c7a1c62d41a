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
  private @Nullable String whyWithheld;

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

  /** Adds to what the last statement gives up. */
  void alsoGivesUp(String more) {
    Step last = steps.remove(steps.size() - 1);
    steps.add(new Step(last.sql, last.givesUp == null ? more : last.givesUp + "; " + more));
  }

  /** Each statement relies on those before it, so the table gets none, not even later ones. */
  public void withhold(String reason) {
    if (whyWithheld == null) {
      whyWithheld = reason;
    }
  }

  public List<Remnant> remnants() {
    List<Remnant> all = new ArrayList<>(remnants);
    if (whyWithheld != null && !steps.isEmpty()) {
      String detail = "no statements are given, since " + whyWithheld;
      all.add(new Remnant(table, Remnant.Kind.UNKNOWN, detail));
    }
    return all;
  }

  public List<Step> steps() {
    return whyWithheld == null ? steps : List.of();
  }
}
