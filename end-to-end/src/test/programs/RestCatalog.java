import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** Iceberg's REST catalog servlet, which prints each request before it answers. */
public class RestCatalog {
  public static void main(String[] arguments) throws Exception {
    JdbcCatalog catalog = new JdbcCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize(
        "backing",
        Map.of(
            "uri", "jdbc:h2:mem:catalog;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=true",
            "jdbc.schema-version", "V1",
            "warehouse", "file:" + Path.of("tables").toAbsolutePath()));
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(
        new RESTCatalogServlet(new RESTCatalogAdapter(catalog)) {
          @Override
          protected void service(HttpServletRequest request, HttpServletResponse response)
              throws ServletException, IOException {
            String authorization = Objects.toString(request.getHeader("Authorization"), "none");
            System.out.printf(
                "request %s %s %s%n",
                request.getMethod(), request.getRequestURI(), authorization.split(" ")[0]);
            super.service(request, response);
          }
        },
        "/*");
    Server server = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
    server.setHandler(context);
    server.start();
  }
}
