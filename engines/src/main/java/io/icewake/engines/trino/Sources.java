package io.icewake.engines.trino;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.engines.trino.TrinoNames.Named;
import io.icewake.model.DatasetType;
import io.icewake.model.Derivation;
import io.icewake.model.OutputColumn;
import io.icewake.model.Read;
import io.icewake.model.Source;
import io.icewake.model.ViewUse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The tables and views that a query read, from those that it names and those that it scanned. */
final class Sources {
  private static final class Use {
    final Named table;
    final Set<String> columns = new TreeSet<>();
    final Set<List<String>> routes = new LinkedHashSet<>();
    final Set<String> metadataTables = new TreeSet<>();
    final Set<String> snapshots = new LinkedHashSet<>();
    final List<Long> rows = new ArrayList<>();

    Use(Named table) {
      this.table = table;
    }

    List<String> views() {
      return routes.stream().flatMap(List::stream).distinct().toList();
    }
  }

  private final TrinoNames names;
  private final Map<String, Use> tables = new LinkedHashMap<>();
  private final Map<String, Set<String>> views = new LinkedHashMap<>();

  Sources(List<Event.Table> named, List<Event.Input> scans, TrinoNames names) {
    this.names = names;
    scans.forEach(names::learn);
    for (Event.Table table : named) {
      if (!TrinoNames.isOwn(table.catalog(), table.schema())) {
        add(table);
      }
    }
    for (Event.Input scan : scans) {
      if (!TrinoNames.isOwn(scan.catalogName(), scan.schema())) {
        add(scan);
      }
    }
  }

  private void add(Event.Table table) {
    Named name = names.of(table.catalog(), table.schema(), table.table());
    List<String> columns = table.columns().stream().map(Event.TableColumn::column).toList();
    if (table.viewText() != null) {
      views.computeIfAbsent(name.name(), unused -> new TreeSet<>()).addAll(columns);
      return;
    }
    List<String> route = new ArrayList<>();
    for (Event.Reference view : table.referenceChain()) {
      if (view.catalogName() != null && view.schemaName() != null && view.viewName() != null) {
        route.add(names.of(view.catalogName(), view.schemaName(), view.viewName()).name());
      }
    }
    Use use = use(name);
    use.columns.addAll(columns);
    use.routes.add(route);
  }

  private void add(Event.Input scan) {
    Use use = use(names.of(scan.catalogName(), scan.schema(), scan.table()));
    JsonNode snapshot =
        scan.connectorInfo() == null ? null : scan.connectorInfo().get("snapshotId");
    if (snapshot != null && snapshot.asText().matches("-?\\d{1,19}")) {
      use.snapshots.add(snapshot.asText());
    }
    if (scan.physicalInputRows() != null) {
      use.rows.add(scan.physicalInputRows());
    }
    // A scan has a struct's field under its bare name, so it serves only where nothing else does.
    for (JsonNode column : use.routes.isEmpty() ? scan.columns() : List.<JsonNode>of()) {
      String name = column.isObject() ? column.path("name").asText() : column.asText();
      if (!name.startsWith("$")) {
        use.columns.add(name);
      }
    }
  }

  private Use use(Named name) {
    Use use = tables.computeIfAbsent(name.name(), unused -> new Use(name));
    if (name.metadataTable() != null) {
      use.metadataTables.add(name.metadataTable());
    }
    return use;
  }

  /** {@code travels} if any of them may have been read at a time, a tag or a branch. */
  List<Read> reads(boolean travels, Set<String> targets) {
    List<Read> reads = new ArrayList<>();
    tables.forEach(
        (name, use) ->
            reads.add(
                Read.builder()
                    .name(name)
                    .type(use.table.type())
                    .catalog(use.table.catalog())
                    .columns(List.copyOf(use.columns))
                    .views(use.views())
                    .severalRoutes(use.routes.size() > 1)
                    .metadataTables(List.copyOf(use.metadataTables))
                    .snapshotIds(List.copyOf(use.snapshots))
                    .refs(travels || use.snapshots.isEmpty() ? List.of() : List.of("main"))
                    .rows(use.rows.isEmpty() ? null : use.rows.stream().mapToLong(n -> n).sum())
                    .onlyAsTarget(use.routes.isEmpty() && targets.contains(name))
                    .build()));
    // A materialized view, or a view of constants, leads to no table that the event names.
    Set<String> passed = new HashSet<>();
    tables.values().forEach(use -> passed.addAll(use.views()));
    views.forEach(
        (name, columns) -> {
          if (!passed.contains(name) && !tables.containsKey(name)) {
            reads.add(
                Read.builder()
                    .name(name)
                    .type(DatasetType.VIEW)
                    .columns(List.copyOf(columns))
                    .build());
          }
        });
    return reads;
  }

  List<ViewUse> views() {
    return views.entrySet().stream()
        .map(
            view ->
                ViewUse.builder().name(view.getKey()).columns(List.copyOf(view.getValue())).build())
        .toList();
  }

  /** The names of the columns that were read, of tables and of views. */
  Set<String> columns() {
    Set<String> all = new HashSet<>();
    tables.values().forEach(use -> all.addAll(use.columns));
    views.values().forEach(all::addAll);
    return all;
  }

  /**
   * Trino stops at a view, so each column that the view names is a possible source.
   *
   * @param untraced the names of those that a column without sources may be made from
   */
  OutputColumn trace(Event.Written column, Set<String> untraced) {
    Set<Source> sources = new LinkedHashSet<>();
    List<Source> inViews = new ArrayList<>();
    if (column.sourceColumns().isEmpty()) {
      tables.forEach((table, use) -> sources.addAll(possible(table, use.columns)));
      views.forEach((view, columns) -> inViews.addAll(possible(view, columns)));
      sources.removeIf(one -> !untraced.contains(one.column()));
      inViews.removeIf(one -> !untraced.contains(one.column()));
    }
    for (Event.Origin origin : column.sourceColumns()) {
      String name = names.of(origin.catalog(), origin.schema(), origin.table()).name();
      Source source = source(name, origin.columnName(), Derivation.TRANSFORMED);
      if (tables.containsKey(name)) {
        sources.add(source);
      } else if (views.containsKey(name)) {
        inViews.add(source);
        tables.forEach(
            (table, use) -> {
              if (use.views().contains(name)) {
                sources.addAll(possible(table, use.columns));
              }
            });
      }
    }
    return new OutputColumn(column.columnName(), null, List.copyOf(sources), inViews);
  }

  private static List<Source> possible(String dataset, Set<String> columns) {
    return columns.stream().map(one -> source(dataset, one, Derivation.OPAQUE)).toList();
  }

  private static Source source(String dataset, String column, Derivation how) {
    return Source.builder().dataset(dataset).column(column).how(how).build();
  }
}
