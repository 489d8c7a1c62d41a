package io.icewake.spark.column;

import io.icewake.model.Role;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The columns that choose or arrange a statement's rows. */
final class Influences {
  final Map<SourceColumn, Set<Role>> roles = new LinkedHashMap<>();
  private final Budget budget;

  Influences(Budget budget) {
    this.budget = budget;
  }

  void add(Flow flow, Role role) {
    budget.spend(flow.edges().size());
    for (Flow.Edge edge : flow.edges()) {
      rolesOf(edge.source()).add(role);
    }
    for (Flow part : flow.parts()) {
      add(part, role);
    }
  }

  void addAll(Scope scope, Role role) {
    for (Flow flow : scope.flows) {
      add(flow, role);
    }
  }

  void addAll(Traced earlier) {
    earlier.influences.forEach((source, known) -> rolesOf(source).addAll(known));
  }

  private Set<Role> rolesOf(SourceColumn source) {
    Set<Role> known = roles.get(source);
    if (known == null) {
      known = EnumSet.noneOf(Role.class);
      roles.put(source, known);
    }
    return known;
  }
}
