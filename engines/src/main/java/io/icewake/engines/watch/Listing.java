package io.icewake.engines.watch;

import io.icewake.engines.ConfiguredCatalog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.hadoop.HadoopCatalog;

/** The names in some namespaces and in those within them, and where listing them failed. */
public final class Listing {
  final long started = System.currentTimeMillis();
  final Set<Name> names = new LinkedHashSet<>();
  final Map<Namespace, RuntimeException> failures = new LinkedHashMap<>();

  /** Those that were asked for, and that the catalog says it does not have. */
  final Set<Namespace> missing = new HashSet<>();

  /** A warehouse that is not mounted, or a server that hides all, gives such a listing too. */
  private final boolean isBlank;

  private final RequestLimit limit;

  /** Throws if the catalog cannot be opened. */
  Listing(ConfiguredCatalog configured, List<Namespace> tops, RequestLimit limit)
      throws InterruptedException {
    this.limit = limit;
    Catalog catalog = configured.iceberg();
    Set<Namespace> met = new HashSet<>(tops);
    for (Deque<Namespace> open = new ArrayDeque<>(met); !open.isEmpty(); ) {
      Namespace namespace = open.remove();
      try {
        children(catalog, namespace).stream().filter(met::add).forEach(open::add);
        if (namespace.isEmpty()) {
          addTablesWithoutNamespace(catalog);
        } else {
          addNames(catalog, namespace);
        }
      } catch (NoSuchNamespaceException e) {
        // A proxy without its server, or a warehouse that is not mounted, says so of every name.
        if (!namespace.isEmpty() && isLeftOutByParent(catalog, namespace)) {
          missing.add(namespace);
        } else {
          failures.put(namespace, e);
        }
      } catch (RuntimeException e) {
        failures.put(namespace, e);
      }
    }
    missing.retainAll(tops);
    isBlank = names.isEmpty() && met.equals(Set.of(Namespace.empty()));
  }

  /** All tables of a catalog. Throws if a part of it cannot be listed. */
  public static List<TableIdentifier> tablesOf(ConfiguredCatalog catalog)
      throws InterruptedException {
    Listing all =
        new Listing(catalog, List.of(Namespace.empty()), new RequestLimit(Integer.MAX_VALUE));
    for (RuntimeException failure : all.failures.values()) {
      // A Hadoop catalog has no folder until it is first used.
      if (!all.isBlank
          || !(failure instanceof NoSuchNamespaceException)
          || !(catalog.iceberg() instanceof HadoopCatalog)) {
        throw failure;
      }
    }
    return all.names.stream().filter(name -> !name.view()).map(Name::identifier).toList();
  }

  private List<Namespace> children(Catalog catalog, Namespace parent) throws InterruptedException {
    limit.await();
    // Some servers ignore the parent.
    return ((SupportsNamespaces) catalog)
        .listNamespaces(parent).stream()
            .filter(child -> new Name(List.of(child.levels()), "", false).liesIn(parent))
            .toList();
  }

  private void addNames(Catalog catalog, Namespace namespace) throws InterruptedException {
    limit.await();
    for (TableIdentifier table : catalog.listTables(namespace)) {
      names.add(Name.of(table, false));
    }
    if (catalog instanceof ViewCatalog views) {
      limit.await();
      try {
        views.listViews(namespace).forEach(view -> names.add(Name.of(view, true)));
      } catch (UnsupportedOperationException hasNoViews) {
        // A JDBC catalog with the first layout of its tables says so.
      }
    }
  }

  private void addTablesWithoutNamespace(Catalog catalog) throws InterruptedException {
    limit.await();
    try {
      // A Hadoop catalog can have such tables, but lists them only as those of a folder.
      Namespace root = catalog instanceof HadoopCatalog ? Namespace.of(".") : Namespace.empty();
      catalog
          .listTables(root)
          .forEach(table -> names.add(new Name(List.of(), table.name(), false)));
    } catch (NoSuchNamespaceException | IllegalArgumentException | ValidationException hasNone) {
      // Most catalogs allow no table outside a namespace.
    }
  }

  private boolean isLeftOutByParent(Catalog catalog, Namespace namespace)
      throws InterruptedException {
    List<String> levels = List.of(namespace.levels());
    Namespace parent = Namespace.of(levels.subList(0, levels.size() - 1).toArray(String[]::new));
    try {
      return !children(catalog, parent).contains(namespace);
    } catch (NoSuchNamespaceException e) {
      return !parent.isEmpty() && isLeftOutByParent(catalog, parent);
    } catch (RuntimeException e) {
      return false;
    }
  }

  /** Whether the name would be here if the catalog had it. */
  boolean covers(Name name) {
    return !isBlank && failures.keySet().stream().noneMatch(name::liesIn);
  }
}
