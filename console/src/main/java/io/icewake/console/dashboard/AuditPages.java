package io.icewake.console.dashboard;

import io.icewake.console.answer.Coverage;
import io.icewake.console.answer.Listed;
import io.icewake.console.answer.Times;
import io.icewake.console.answer.audit.Audit;
import io.icewake.console.answer.audit.AuditFilter;
import io.icewake.console.catalog.LabelsFile;
import io.icewake.console.catalog.TableFinder;
import io.icewake.console.catalog.UnknownNameException;
import io.icewake.console.ingest.Index;
import io.icewake.console.log.Log;
import io.icewake.console.log.Warehouse;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The audit log under the filters of a request. */
final class AuditPages {
  private static final int EXPORTED_AT_ONCE = 20_000;

  /** How many statements match, and who ran them. */
  record Matches(long total, Listed<Audit.User> users) {}

  private final Request request;
  private final AuditFilter filter;

  AuditPages(Request request, LabelsFile labels) {
    this.request = request;
    String[] tag = request.has("tag") ? request.text("tag").split("=", 2) : null;
    this.filter =
        new AuditFilter(
            request.optional("user"),
            request.optional("engine"),
            request.optional("table"),
            request.optional("column"),
            request.has("access") ? request.symbol("access", AuditFilter.Use.values()) : null,
            request.optional("source"),
            request.optional("sourceColumn"),
            request.symbols("operation", Operation.values()),
            request.symbols("status", Status.values()),
            tag == null ? Map.of() : Map.of(tag[0].strip(), tag.length > 1 ? tag[1].strip() : ""),
            Times.start(request.optional("since")),
            Times.end(request.optional("until")),
            !request.has("settings"),
            request.optional("label"),
            labels);
  }

  /** The suggestions for {@code table.column} keep its table. */
  private Audit audit(Warehouse warehouse) {
    try {
      return new Audit(warehouse, filter);
    } catch (UnknownNameException e) {
      String typed = filter.column();
      if (typed != null && filter.table() == null && e.what().equals("column")) {
        for (int dot = typed.lastIndexOf('.'); dot > 0; dot = typed.lastIndexOf('.', dot - 1)) {
          String table = typed.substring(0, dot);
          if (new TableFinder(warehouse.catalog()).find(table) != null) {
            throw UnknownNameException.of(
                "column", typed, e.nearest().stream().map(name -> table + "." + name).toList());
          }
        }
      }
      throw e;
    }
  }

  Reply page(Warehouse warehouse) {
    return Reply.json(
        audit(warehouse).page(request.optional("page"), request.limit()),
        Coverage.ofLog(warehouse));
  }

  Reply matches(Warehouse warehouse) {
    List<Audit.User> users = audit(warehouse).users();
    long total = users.stream().mapToLong(Audit.User::statements).sum();
    return Reply.json(new Matches(total, Listed.first(users, request.limit())));
  }

  /** Sends every match page by page, and leaves the index to others while the browser takes it. */
  Reply export(Index index, Warehouse warehouse) {
    Log.State state = warehouse.state();
    Audit.Page first = audit(warehouse).page(null, EXPORTED_AT_ONCE);
    Reply reply =
        Reply.csv(
            Audit.Entry.class,
            Coverage.ofLog(warehouse),
            csv -> {
              for (Audit.Page page = first; page != null; page = next(index, state, page.next())) {
                csv.add(page.entries());
              }
            });
    return request.has("mark") ? reply.withEndMark() : reply;
  }

  private Audit.@Nullable Page next(Index index, Log.State begun, @Nullable String from)
      throws IOException {
    return from == null
        ? null
        : index.ask(
            warehouse -> {
              if (!warehouse.state().build().equals(begun.build())
                  || !warehouse.state().prunes().equals(begun.prunes())) {
                throw new IOException("The index was built again or pruned during the export");
              }
              return new Audit(warehouse, filter).page(from, EXPORTED_AT_ONCE);
            });
  }
}
