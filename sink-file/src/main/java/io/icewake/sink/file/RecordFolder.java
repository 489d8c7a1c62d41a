package io.icewake.sink.file;

import io.icewake.delivery.read.RecordSource;
import io.icewake.delivery.storage.Folder;
import io.icewake.delivery.storage.LocalFolder;
import io.icewake.delivery.storage.Locations;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The {@code .jsonl} and {@code .avro} files under a folder, or one file. They come by name, which
 * is by day, stream and sequence.
 */
public final class RecordFolder implements RecordSource {
  private final Folder folder;

  private RecordFolder(Folder folder) {
    this.folder = folder;
  }

  /** Takes any path or URI that the file sink's {@code path} setting would. */
  public static final class FolderOpener implements Opener {
    @Override
    public @Nullable RecordSource open(
        String from, Map<String, String> options, @Nullable Configuration hadoopConf)
        throws IOException {
      if (from.toLowerCase(Locale.ROOT).startsWith("kafka:")) {
        return null;
      }
      try {
        Path location = Locations.resolve(from, null);
        boolean surelyLocal =
            hadoopConf == null
                && !options.containsKey("spark.hadoop.fs.defaultFS")
                && Path.class.getResource("/core-site.xml") == null;
        if (Locations.isLocal(location) && (surelyLocal || from.startsWith("file:"))) {
          return new RecordFolder(new LocalFolder(Locations.localPath(location), null));
        }
        Configuration conf = hadoopConf == null ? Locations.hadoopConf(options) : hadoopConf;
        return new RecordFolder(Folder.at(Locations.resolve(from, conf), conf, null));
      } catch (IllegalArgumentException e) {
        throw new IOException("The folder of records must be " + e.getMessage(), e);
      }
    }
  }

  @Override
  public Map<String, Long> ends() throws IOException {
    Map<String, Long> ends = new LinkedHashMap<>();
    for (Folder.Item item : folder.list("")) {
      String name = item.name();
      if (name.endsWith(".jsonl") || name.endsWith(".avro") || name.isEmpty()) {
        ends.put(folder.uri(name), item.size());
      }
    }
    return ends;
  }

  @Override
  public Position read(String part, Position from, long end, Visitor visitor) throws IOException {
    String root = folder.uri("");
    String inside = root.endsWith("/") ? root : root + "/";
    if (!part.equals(root) && !part.startsWith(inside)) {
      throw new IOException(part + " is not in " + root);
    }
    String name = part.equals(root) ? "" : part.substring(inside.length());
    Folder.Item file = new Folder.Item(name, folder.size(name));
    return part.endsWith(".avro")
        ? AvroFileReader.read(folder, file, from, end, visitor)
        : JsonLinesReader.read(folder, file, from, end, visitor);
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }
}
