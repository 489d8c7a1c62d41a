package example;

import java.net.URI;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Classes under names that Icewake has never heard of. */
public class Vendor {
  public static class Catalog extends JdbcCatalog {}

  public static class FileIo extends HadoopFileIO {}

  /** Serves {@code oss://bucket/PATH} from the local PATH. */
  public static class ObjectStore extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("oss://bucket");
    }

    @Override
    public String getScheme() {
      return "oss";
    }

    @Override
    public Path getWorkingDirectory() {
      return new Path("oss://bucket/");
    }
  }
}
