package io.icewake.delivery;

import io.icewake.delivery.TestDriver.Contents;
import io.icewake.delivery.read.RecordSource.Position;
import io.icewake.delivery.read.StoredRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** The sink type {@code mailbox}, whose destinations a test can watch and break. */
public final class Mailboxes implements SinkFactory {
  private static final Setting<String> ADDRESS = Setting.text("address", null, "Which mailbox.");
  private static final Setting<String> TOKEN = Setting.text("token", null, "A secret.").asSecret();
  private static final Map<String, Mailbox> ALL = new ConcurrentHashMap<>();

  /** What happens on each write. */
  interface Behaviour {
    void beforeWrite() throws Exception;
  }

  static final Behaviour WORKS = () -> {};
  static final Behaviour FAILS =
      () -> {
        throw new IOException("the mailbox is down");
      };

  static final class Mailbox {
    final String address;
    final List<Entry> entries = new CopyOnWriteArrayList<>();
    volatile Behaviour behaviour = WORKS;
    volatile Predicate<Entry> refuses = entry -> false;

    Mailbox() {
      this(UUID.randomUUID().toString());
    }

    Mailbox(String address) {
      this.address = address;
      ALL.put(address, this);
    }

    /** Makes it the destination of the sink with this name. */
    TestDriver serve(TestDriver driver, String sink) {
      return driver
          .set("sink." + sink + ".type", "mailbox")
          .set("sink." + sink + ".address", address);
    }

    Contents contents() {
      Contents contents = new Contents();
      for (Entry entry : entries) {
        contents.record(new StoredRecord(address, 0, Position.START, entry.record(), entry.json()));
      }
      return contents;
    }
  }

  @Override
  public String type() {
    return "mailbox";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(ADDRESS, TOKEN);
  }

  @Override
  public String destination(SinkContext context) {
    return context.settings().get(ADDRESS);
  }

  @Override
  public Sink open(SinkContext context) {
    Mailbox mailbox = ALL.get(destination(context));
    List<Entry> unflushed = new ArrayList<>();
    return new Sink() {
      @Override
      public void write(List<Entry> batch) throws Exception {
        mailbox.behaviour.beforeWrite();
        for (Entry entry : batch) {
          if (mailbox.refuses.test(entry)) {
            context.deadLetter(entry, "refused");
          } else {
            unflushed.add(entry);
          }
        }
      }

      @Override
      public void flush() {
        mailbox.entries.addAll(unflushed);
        unflushed.clear();
      }
    };
  }
}
