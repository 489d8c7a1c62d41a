package io.icewake.sink.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.delivery.Batching;
import io.icewake.delivery.Setting;
import io.icewake.delivery.Settings;
import io.icewake.delivery.Sink;
import io.icewake.delivery.SinkContext;
import io.icewake.delivery.SinkFactory;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The sink type {@code http}. */
public final class HttpSinkFactory implements SinkFactory {
  /** Some collectors have their key in the path or the query. */
  static final Setting<URI> URL =
      Setting.of("url", null, HttpSinkFactory::url, "Where batches are posted. Required.")
          .asSecret();

  static final Setting<String> TOKEN =
      Setting.of("token", null, Collector::headerValue, "Sent as `Authorization: SCHEME TOKEN`.")
          .asSecret();

  static final Setting<String> AUTH_SCHEME =
      Setting.of(
          "authScheme",
          "Bearer",
          Collector::headerValue,
          "The word before the token, such as `Splunk` or `Basic`.");

  static final Setting<Map<String, String>> HEADERS =
      Setting.prefix("headers.", "A header of each request, such as `headers.X-Team`.").asSecret();

  /** Spark hides a setting by its key, which here has a word that its default pattern knows. */
  static final Setting<Map<String, String>> SECRET_HEADERS =
      Setting.prefix("secretHeaders.", "The same, but Spark's UI and event log hide its value.")
          .asSecret();

  static final Setting<Boolean> GZIP = Setting.flag("gzip", true, "Compresses each request.");

  static final Setting<Long> BATCH_SIZE =
      Setting.size("batchSize", "512k", "The most that a request holds, before compression.");

  static final Setting<Duration> INTERVAL =
      Setting.duration("interval", "500ms", "How long a record may wait for others.");

  static final Setting<Duration> TIMEOUT =
      Setting.duration("timeout", "30s", "How long to wait for a connection, and for an answer.");

  static final Setting<String> TRUST_STORE =
      Setting.text(
          "trustStore",
          null,
          "A local file of the certificates to trust, in place of Java's: `.pem` or `.crt`, else"
              + " PKCS12 or JKS.");

  static final Setting<String> TRUST_STORE_PASSWORD =
      Setting.text("trustStorePassword", null, "The password of a PKCS12 or JKS file.").asSecret();

  private final Map<SinkContext, Progress> progress = new ConcurrentHashMap<>();

  @Override
  public String type() {
    return "http";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        URL,
        TOKEN,
        AUTH_SCHEME,
        HEADERS,
        SECRET_HEADERS,
        GZIP,
        BATCH_SIZE,
        INTERVAL,
        TIMEOUT,
        TRUST_STORE,
        TRUST_STORE_PASSWORD);
  }

  @Override
  public String destination(SinkContext context) {
    Collector.headers(context);
    URI url = context.settings().get(URL);
    byte[] rest = (url.getRawPath() + "?" + url.getRawQuery()).getBytes(UTF_8);
    return SinkHttpClient.serverOf(url)
        + "#"
        + UUID.nameUUIDFromBytes(rest).toString().substring(0, 8);
  }

  @Override
  public Batching batching(SinkContext context) {
    Settings settings = context.settings();
    return new Batching(settings.get(INTERVAL), Math.max(settings.get(BATCH_SIZE), 1 << 20));
  }

  @Override
  public Sink open(SinkContext context) throws IOException, GeneralSecurityException {
    return new HttpSink(
        context,
        new Collector(context),
        progress.computeIfAbsent(context, key -> new Progress(key.settings().get(BATCH_SIZE))));
  }

  private static URI url(String text) {
    String expected = "a URL such as https://siem:8088/path, without a user or password";
    try {
      URI url = new URI(text);
      String authority = url.getRawAuthority();
      if (text.matches("(?i)https?://.*") && authority != null && !authority.contains("@")) {
        return url;
      }
    } catch (URISyntaxException quotingTheUrl) {
      throw new IllegalArgumentException(expected);
    }
    throw new IllegalArgumentException(expected);
  }
}
