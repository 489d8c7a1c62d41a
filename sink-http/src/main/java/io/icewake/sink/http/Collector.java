package io.icewake.sink.http;

import io.icewake.delivery.InvalidSettingException;
import io.icewake.delivery.Setting;
import io.icewake.delivery.Settings;
import io.icewake.delivery.SinkContext;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.ssl.SSLContexts;
import org.jspecify.annotations.Nullable;

/** An open connection to the server that takes the batches. */
final class Collector implements Closeable {
  /** A redirect would take the records and the secret headers to a server that nobody named. */
  private static final RequestConfig NO_REDIRECTS =
      RequestConfig.custom().setRedirectsEnabled(false).build();

  private final URI url;
  private final Map<String, String> headers;
  private final boolean gzip;
  private final boolean lines;
  private final CloseableHttpClient client;

  Collector(SinkContext context) throws IOException, GeneralSecurityException {
    Settings settings = context.settings();
    url = settings.get(HttpSinkFactory.URL);
    headers = headers(context);
    gzip = settings.get(HttpSinkFactory.GZIP);
    lines = hasLines(context);
    client =
        SinkHttpClient.open(
            SinkHttpClient.serverOf(url), settings.get(HttpSinkFactory.TIMEOUT), tls(settings));
  }

  /**
   * Returns once the server has the messages.
   *
   * @throws ErrorAnswer if it answers with anything but success
   */
  void post(List<byte[]> messages) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (OutputStream out = gzip ? new FastGzip(body) : body) {
      for (byte[] message : messages) {
        out.write(message);
        if (lines) {
          out.write('\n');
        }
      }
    }
    HttpPost request = new HttpPost(url);
    request.setConfig(NO_REDIRECTS);
    headers.forEach(request::setHeader);
    request.setEntity(new ByteArrayEntity(body.toByteArray(), null, gzip ? "gzip" : null));
    client.execute(request, response -> response.getCode());
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  /** The headers of each request, checked. */
  static Map<String, String> headers(SinkContext context) {
    Settings settings = context.settings();
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.put(
        "Content-Type", hasLines(context) ? "application/x-ndjson" : "application/octet-stream");
    headers.putAll(given(settings, HttpSinkFactory.HEADERS));
    headers.putAll(given(settings, HttpSinkFactory.SECRET_HEADERS));
    String token = settings.find(HttpSinkFactory.TOKEN);
    if (token != null) {
      String value = settings.get(HttpSinkFactory.AUTH_SCHEME) + " " + token;
      if (headers.put("Authorization", value) != null) {
        throw settings.invalid(HttpSinkFactory.TOKEN, "left out beside headers.Authorization");
      }
    }
    return headers;
  }

  private static Map<String, String> given(Settings settings, Setting<Map<String, String>> prefix) {
    Map<String, String> headers = settings.get(prefix);
    for (Map.Entry<String, String> header : headers.entrySet()) {
      String name = header.getKey();
      if (!name.matches("(?i)(?!content-(length|encoding)$|transfer-encoding$)[\\w.-]+")
          || !isPrintable(header.getValue())) {
        throw new InvalidSettingException(
            settings.key(prefix) + name,
            "(hidden)",
            "one line of ASCII, for a header that the sink does not set itself");
      }
    }
    return headers;
  }

  static String headerValue(String text) {
    if (!isPrintable(text)) {
      throw new IllegalArgumentException("one line of ASCII");
    }
    return text;
  }

  private static boolean isPrintable(String text) {
    return text.matches("\\p{Print}*");
  }

  /** Avro's messages may hold any byte, and each tells where it ends. */
  private static boolean hasLines(SinkContext context) {
    return !context.format().equals("avro");
  }

  private static @Nullable SSLContext tls(Settings settings)
      throws IOException, GeneralSecurityException {
    String file = settings.find(HttpSinkFactory.TRUST_STORE);
    if (file == null) {
      return null;
    }
    String password = settings.find(HttpSinkFactory.TRUST_STORE_PASSWORD);
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    try (InputStream in = new FileInputStream(file)) {
      if (file.matches("(?i).*\\.(pem|crt)")) {
        trusted.load(null, null);
        for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
          trusted.setCertificateEntry("trusted-" + trusted.size(), one);
        }
      } else {
        trusted.load(in, password == null ? null : password.toCharArray());
      }
    } catch (IOException | GeneralSecurityException e) {
      throw new IOException("Cannot read the trust store " + file, e);
    }
    if (trusted.size() == 0) {
      throw new IOException("The trust store " + file + " is empty, or needs its password");
    }
    return SSLContexts.custom().loadTrustMaterial(trusted, null).build();
  }

  /** The driver's CPU is dearer than the last few percent of the size. */
  private static final class FastGzip extends GZIPOutputStream {
    FastGzip(OutputStream out) throws IOException {
      super(out, 16 << 10);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
