package io.icewake.console.spark;

import io.icewake.console.UserError;
import io.icewake.console.output.Csv;
import io.icewake.console.output.Json;
import io.icewake.console.output.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The file of {@code --outputs}. It appears whole, and only once the script has succeeded. */
final class Outputs implements Closeable {
  private final @Nullable Path file;
  private final Path draft;
  private final boolean json;
  private Writer writer = Writer.nullWriter();
  private List<String> columns = List.of();
  private long rows;

  Outputs(@Nullable Path file) throws IOException {
    this.file = file;
    this.draft = Path.of(file + "." + ProcessHandle.current().pid() + ".tmp").toAbsolutePath();
    this.json = String.valueOf(file).toLowerCase(Locale.ROOT).endsWith(".json");
    if (file != null) {
      if (Files.isDirectory(file)) {
        throw new UserError("--outputs " + file + " is a folder");
      }
      // Fails now, not after hours of work, if the file cannot be written.
      Files.createDirectories(draft.getParent());
      writer = Files.newBufferedWriter(draft);
    }
  }

  boolean wanted() {
    return file != null;
  }

  /** Starts again with another query's rows. */
  void begin(List<String> columns) throws IOException {
    this.columns = columns;
    rows = 0;
    writer.close();
    writer = Files.newBufferedWriter(draft);
    writer.write(json ? "[" : Csv.line(columns));
  }

  void add(List<@Nullable Object> cells) throws IOException {
    if (json) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      for (int i = 0; i < cells.size(); i++) {
        String name = columns.get(i);
        object.put(object.containsKey(name) ? name + "_" + (i + 1) : name, cells.get(i));
      }
      writer.write((rows == 0 ? "\n" : ",\n") + Json.encode(object));
    } else {
      writer.write(Csv.line(cells.stream().map(Cells::flat).toList()));
    }
    rows++;
  }

  void publish(PrintWriter out) throws IOException {
    if (file == null) {
      return;
    }
    if (columns.isEmpty()) {
      throw new UserError("the script ran, but has no query whose rows could go to " + file);
    }
    writer.write(json ? "\n]\n" : "");
    writer.close();
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    out.println("The last query gave " + Text.count(rows, "row") + " to " + file);
  }

  @Override
  public void close() throws IOException {
    writer.close();
    if (file != null) {
      Files.deleteIfExists(draft);
    }
  }
}
