package io.icewake.console.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Links that are passed on, and a proxy between the page and the server. */
@Tag("all")
class SignInBrowserTest extends Browser {
  private static final String FORM_LOGIN =
      """
      location = /login {
        default_type text/html;
        return 200 '<form method="post" action="/session?$args"><button>Sign in</button></form>';
      }
      location = /session {
        add_header Set-Cookie "user=ana; Path=/";
        if ($args ~ "^to=(.*)") { return 303 $1; }
      }
      location /icewake/ {
        if ($cookie_user = "") { return 302 /login?to=$request_uri; }
        default_type text/csv;
        if ($arg_format = csv) { return 200 'the start of a file'; }
        proxy_pass http://127.0.0.1:%d;
        proxy_set_header X-User $cookie_user;
      }
      """;

  @Test
  void aTokenMayBeAddedToAnyLink() throws Exception {
    history.query("t").user("ana");
    URI server = serve();
    String home = server.resolve("/").toString();
    for (String link : List.of("table?name=t?", "#/table?name=t?", "#/table?name=t&")) {
      browser.get("about:blank");
      browser.get(home + link + server.getQuery());
      awaitText("h1", "lake.db.t");
    }
    assertThat(values(".tools a", "e.href")).containsExactly(home + "table?name=t");
    browser.get(home + "table?name=t");
    awaitText(".notice", "with its token");
  }

  @Test
  void aLinkOutlastsAFormLoginAndThePageTellsWhyItHasNoServer() throws Exception {
    history.query("t").user("ana").sql("wanted");
    history.query("t").user("bob");
    int port =
        serve(
                "--user-header",
                "X-User",
                "--trusted-proxy",
                "127.0.0.1",
                "--path-prefix",
                "/icewake")
            .getPort();
    try (Nginx nginx = new Nginx(folder.resolve("nginx"), FORM_LOGIN.formatted(port))) {
      await(nginx::isUp);
      browser.get("http://127.0.0.1:" + nginx.port + "/icewake/audit?table=t&user=ana");
      follow("Sign in");
      await(() -> texts("td code").equals(List.of("wanted")));
      follow("Export CSV");
      awaitText(".notice.bad", "Nothing was exported. The server did not send it all.");

      browser.manage().deleteAllCookies();
      awaitText(".notice", "Your sign-in has expired");
      follow("Sign in again");
      follow("Sign in");
      await(() -> texts("td code").equals(List.of("wanted")));

      nginx.suspend();
      awaitText(".notice", "has not answered for 10 seconds");
      assertThat(texts(".live")).containsExactly("Not connected");
    }
  }
}
