package io.icewake.delivery.dispatch;

import io.icewake.delivery.AvroFormat;
import io.icewake.delivery.Batching;
import io.icewake.delivery.DeliverySettings;
import io.icewake.delivery.Entry;
import io.icewake.delivery.Format;
import io.icewake.delivery.Setting;
import io.icewake.delivery.Settings;
import io.icewake.delivery.Sink;
import io.icewake.delivery.SinkContext;
import io.icewake.delivery.SinkFactory;
import io.icewake.delivery.journal.Destination;
import io.icewake.delivery.journal.StreamFolder;
import io.icewake.delivery.settings.SinkSpec;
import io.icewake.delivery.storage.Folder;
import io.icewake.delivery.storage.LocalFolder;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.WholeRecord;
import io.icewake.model.codec.JsonCodec;
import io.icewake.model.names.UrlCredentials;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A sink that has passed its checks, with its counters and the services that it may call. */
public final class ConfiguredSink implements SinkContext {
  private static final Logger LOG = LoggerFactory.getLogger(ConfiguredSink.class);
  private static final String DEAD_LETTERS = "dead-letters";

  private final SinkSpec spec;
  private final SinkFactory factory;
  private final DeliveryEnvironment environment;
  private final Format format;
  private final List<String> secrets = new ArrayList<>();
  private final Destination destination;
  private final String id;
  private final Batching batching;
  private final DeadLetterRoom roomInSpool;
  private final DeadLetterRoom roomInJournal;
  private final AtomicLong failures = new AtomicLong();
  private final AtomicLong deadLetters = new AtomicLong();
  private final List<ConfiguredSink> parts = new ArrayList<>();

  public ConfiguredSink(SinkSpec spec, DeliveryEnvironment environment) {
    this(spec, spec.factory(), environment);
    for (SinkFactory part : factory.parts(this)) {
      parts.add(part == factory ? this : new ConfiguredSink(spec, part, environment));
    }
  }

  private ConfiguredSink(SinkSpec spec, SinkFactory factory, DeliveryEnvironment environment) {
    this.spec = spec;
    this.factory = factory;
    this.environment = environment;
    this.roomInSpool = new DeadLetterRoom(environment.localSpoolBytes());
    this.roomInJournal = new DeadLetterRoom(environment.localSpoolBytes());
    this.format = spec.format().create(spec.settings());
    String place = factory.destination(this);
    this.destination =
        new Destination(
            spec.factory().type() + " sink at " + place + " in " + format(), portableSettings());
    this.id = destination.id();
    this.batching = factory.batching(this);
  }

  /** What a driver delivers to, each at its own pace. For most sinks, that is the sink itself. */
  public List<ConfiguredSink> parts() {
    return parts;
  }

  /** All for which records may be waiting: the parts, and the whole, which 0.1.0 did not divide. */
  public List<ConfiguredSink> partsAndWhole() {
    List<ConfiguredSink> all = new ArrayList<>(parts);
    if (!all.contains(this)) {
      all.add(this);
    }
    return all;
  }

  /** How messages name it. */
  public String label() {
    return factory == spec.factory() ? name() : name() + " (" + destination.description() + ")";
  }

  public Destination destination() {
    return destination;
  }

  public String id() {
    return id;
  }

  Batching batching() {
    return batching;
  }

  public static List<ConfiguredSink> all(List<SinkSpec> specs, DeliveryEnvironment environment) {
    List<ConfiguredSink> sinks = new ArrayList<>();
    Map<String, String> names = new HashMap<>();
    for (SinkSpec spec : specs) {
      ConfiguredSink sink = new ConfiguredSink(spec, environment);
      for (ConfiguredSink part : sink.parts()) {
        String twin = names.put(part.id(), sink.name());
        if (twin != null) {
          throw spec.settings()
              .invalid(
                  DeliverySettings.SINKS,
                  "sinks that differ, but "
                      + twin
                      + " and "
                      + sink.name()
                      + " are both the "
                      + part.destination().description());
        }
      }
      sinks.add(sink);
    }
    return sinks;
  }

  /** Gathers the sink's secrets on the way. */
  private Map<String, String> portableSettings() {
    Map<String, String> portable = new TreeMap<>();
    for (Setting<?> setting : spec.known()) {
      String key = settings().key(setting);
      Map<String, String> given = setting.isPrefix() ? settings().withPrefix(key) : exactly(key);
      for (Map.Entry<String, String> entry : given.entrySet()) {
        if (setting.secret() || UrlCredentials.hasPassword(entry.getValue())) {
          secrets.add(entry.getValue());
        } else if (!key.equals(setting.key())) {
          portable.put(setting.key() + entry.getKey(), entry.getValue());
        }
      }
    }
    portable.put(DeliverySettings.TYPE.key(), spec.factory().type());
    return secrets.isEmpty() ? portable : Map.of();
  }

  private Map<String, String> exactly(String key) {
    String value = settings().asMap().get(key);
    return value == null ? Map.of() : Map.of("", value.strip());
  }

  public long failures() {
    return failures.get();
  }

  void countFailure() {
    failures.incrementAndGet();
  }

  public long deadLetters() {
    return deadLetters.get();
  }

  public Sink open() throws Exception {
    return factory.open(this);
  }

  /** The failure and its causes on one line, without the values of secret settings. */
  String describe(Throwable failure) {
    while ((failure instanceof UndeclaredThrowableException
            || failure instanceof ExecutionException)
        && failure.getCause() != null) {
      failure = failure.getCause();
    }
    StringBuilder text = new StringBuilder(failure.toString());
    Throwable cause = failure.getCause();
    for (int depth = 0; cause != null && depth < 8; depth++, cause = cause.getCause()) {
      if (text.indexOf(cause.toString()) < 0) {
        text.append("; caused by ").append(cause);
      }
    }
    return withoutSecrets(text.toString());
  }

  private String withoutSecrets(String text) {
    for (String secret : secrets) {
      // Values such as `1` or `all` share a prefix setting with passwords, and would garble the
      // text.
      text = secret.length() < 4 ? text : text.replace(secret, "(hidden)");
    }
    return text;
  }

  @Override
  public String name() {
    return spec.name();
  }

  @Override
  public Settings settings() {
    return spec.settings();
  }

  @Override
  public Configuration hadoopConf() {
    return environment.hadoopConf();
  }

  @Override
  public String format() {
    return spec.format().name();
  }

  @Override
  public List<byte[]> encode(Entry entry) throws IOException {
    try {
      if (format instanceof AvroFormat
          && !Arrays.equals(entry.json(), JsonCodec.encode(entry.record()))) {
        // Avro would drop what a later release added, and the hash would no longer check.
        String whole = deadLetter(entry, "this release's Avro schema cannot hold all of it");
        entry = excerpt(entry, entry.record(), whole);
      }
      synchronized (format) {
        return format.encode(entry);
      }
    } catch (RuntimeException | StackOverflowError e) {
      deadLetter(entry, "it cannot be written as " + format() + ": " + describe(e));
      return List.of();
    }
  }

  @Override
  public String deadLetter(Entry entry, String reason) throws IOException {
    String uri;
    try (Folder spool = Folder.at(environment.spoolDir(), hadoopConf(), null)) {
      uri = keep(entry, spool, roomInSpool);
    } catch (DeadLetterRoom.FullException full) {
      // The record waits like any that the sink cannot take, rather than fill a second folder.
      throw full;
    } catch (IOException | RuntimeException e) {
      LOG.warn("Icewake cannot keep a dead letter in {}: {}", environment.spoolDir(), describe(e));
      uri = keep(entry, new LocalFolder(environment.journalDir(), null), roomInJournal);
    }
    deadLetters.incrementAndGet();
    LOG.error(
        "Icewake's sink {} cannot deliver {}: {}. It is kept in {}",
        name(),
        entry,
        withoutSecrets(reason),
        uri);
    return uri;
  }

  /** Replaces no file, since a short form has the same place in the stream as its whole record. */
  private String keep(Entry entry, Folder folder, DeadLetterRoom room) throws IOException {
    byte[] line = Arrays.copyOf(entry.json(), entry.json().length + 1);
    line[line.length - 1] = '\n';
    String stem =
        String.join("/", DEAD_LETTERS, name(), entry.stream())
            + "-"
            + StreamFolder.padded(entry.sequence());
    String file = stem + ".jsonl";
    try {
      if (folder.size(file) != line.length) {
        file = stem + "-" + line.length + ".jsonl";
        folder.size(file);
      }
    } catch (FileNotFoundException notKeptYet) {
      if (folder instanceof LocalFolder local) {
        room.reserve(local.path(DEAD_LETTERS), line.length);
      }
      folder.write(file, line);
    }
    return folder.uri(file);
  }

  @Override
  public Entry excerpt(Entry whole, IcewakeRecord shortened, String location) {
    IcewakeRecord original = whole.record();
    String hash = Objects.requireNonNull(original.hash());
    IcewakeRecord excerpt =
        shortened.toBuilder().excerptOf(new WholeRecord(location, hash)).build();
    byte[] json =
        environment
            .options()
            .continuing(hash)
            .chain()
            .draft(excerpt)
            .seal(whole.stream(), whole.sequence(), original.previousHash());
    return new Entry(whole.stream(), whole.sequence(), json, null);
  }
}
