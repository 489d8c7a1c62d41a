package io.icewake.model.trail;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Status;
import io.icewake.model.WholeRecord;
import io.icewake.model.trail.Finding.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has been seen of one stream. */
final class StreamCheck {
  private static final int PAGE = 64;

  // Stand in the place of a hash; digests are odd.
  private static final long ABSENT = 0;
  private static final long UNTRUSTED = 2;

  private final String stream;

  /** For each sequence number, digests of the record's hash and of the one that it names. */
  private final NavigableMap<Long, long[]> pages = new TreeMap<>();

  private final List<Finding> found = new ArrayList<>();
  private final Map<String, Order> orders = new HashMap<>();
  private final Map<Long, Finding> excerpts = new HashMap<>();
  private @Nullable Finding wrongKey;
  private long closedAt = -1;
  private long copies;
  private @Nullable IcewakeRecord opening;

  /** The order of arrival in one part. */
  private static final class Order {
    long highest = -1;

    /**
     * Late records, by the one that overtook them. A retry that sends that one again excuses it.
     */
    final Map<Long, List<Finding>> overtaken = new HashMap<>();
  }

  StreamCheck(String stream) {
    this.stream = stream;
  }

  @Nullable IcewakeRecord opening() {
    return opening;
  }

  long copies() {
    return copies;
  }

  void wrongKey(IcewakeRecord record, String detail) {
    long sequence = record.sequence();
    wrongKey =
        wrongKey == null
            ? at(Problem.WRONG_KEY, sequence, detail)
            : new Finding(
                Problem.WRONG_KEY,
                stream,
                Math.min(wrongKey.first(), sequence),
                Math.max(wrongKey.last(), sequence),
                wrongKey.detail());
    untrusted(record);
  }

  void altered(IcewakeRecord record, String part, long line) {
    found.add(
        at(Problem.ALTERED, record.sequence(), "does not match its hash, at " + part + ":" + line));
    untrusted(record);
  }

  /** Takes the record's place, so that one fault is not also reported as a missing record. */
  private void untrusted(IcewakeRecord record) {
    long[] page = page(record.sequence());
    if (page[slot(record.sequence())] == ABSENT) {
      page[slot(record.sequence())] = UNTRUSTED;
    }
    closedAt = record.kind() == Kind.CLOSE && closedAt < 0 ? record.sequence() : closedAt;
  }

  void intact(IcewakeRecord record, String hash, String part, long line) {
    long sequence = record.sequence();
    WholeRecord whole = record.excerptOf();
    long digest = digest(whole == null ? hash : whole.hash());
    long[] page = page(sequence);
    int slot = slot(sequence);
    Order order = orders.computeIfAbsent(part, any -> new Order());
    if (page[slot] == ABSENT || page[slot] == UNTRUSTED) {
      page[slot] = digest;
      page[slot + 1] = digest(record.previousHash());
      first(record);
      if (sequence < order.highest) {
        String detail = "comes after record " + order.highest + ", at " + part + ":" + line;
        order
            .overtaken
            .computeIfAbsent(order.highest, any -> new ArrayList<>())
            .add(at(Problem.REORDERED, sequence, detail));
      }
      order.highest = Math.max(order.highest, sequence);
    } else if (page[slot] == digest) {
      copies++;
      order.overtaken.remove(sequence);
      if (whole == null) {
        excerpts.remove(sequence);
      }
    } else {
      String detail = "differs from another record with this number, at " + part + ":" + line;
      found.add(at(Problem.ALTERED, sequence, detail));
    }
  }

  private void first(IcewakeRecord record) {
    long sequence = record.sequence();
    WholeRecord whole = record.excerptOf();
    if (whole != null) {
      excerpts.put(
          sequence, at(Problem.EXCERPT, sequence, "the whole record is in " + whole.location()));
    }
    if (sequence == 0 && record.kind() != Kind.OPEN) {
      found.add(at(Problem.ALTERED, 0, "is not an opening record"));
    } else if (sequence == 0) {
      opening = record;
    } else if (record.kind() == Kind.GAP) {
      found.add(
          at(
              Problem.LOST,
              sequence,
              "the driver could not keep " + record.lostRecords() + " records"));
    } else if (record.kind() == Kind.CLOSE) {
      closedAt = closedAt < 0 ? sequence : Math.min(closedAt, sequence);
      if (record.status() == Status.UNKNOWN) {
        found.add(
            at(Problem.RECOVERED, sequence, "the driver died, and recovery closed its stream"));
      }
    }
  }

  List<Finding> findings() {
    List<Finding> all = new ArrayList<>(found);
    all.addAll(excerpts.values());
    orders.values().forEach(order -> order.overtaken.values().forEach(all::addAll));
    if (wrongKey != null) {
      all.add(wrongKey);
    }
    long last = followLinks(all);
    if (closedAt < 0) {
      all.add(at(Problem.UNCLOSED, last, "is the last record, and not a closing one"));
    } else if (last > closedAt) {
      all.add(new Finding(Problem.ALTERED, stream, closedAt + 1, last, "after the closing record"));
    }
    all.sort(Comparator.comparingLong(Finding::first).thenComparing(Finding::problem));
    return all;
  }

  /** Returns the last sequence number. */
  private long followLinks(List<Finding> all) {
    long last = -1;
    long lastDigest = UNTRUSTED;
    for (Map.Entry<Long, long[]> entry : pages.entrySet()) {
      long[] page = entry.getValue();
      for (int slot = 0; slot < page.length; slot += 2) {
        long sequence = entry.getKey() * PAGE + slot / 2;
        if (page[slot] == ABSENT) {
          continue;
        }
        if (sequence > last + 1) {
          all.add(new Finding(Problem.MISSING, stream, last + 1, sequence - 1, "not found"));
        } else if (lastDigest != UNTRUSTED
            && page[slot] != UNTRUSTED
            && page[slot + 1] != lastDigest) {
          all.add(
              new Finding(
                  Problem.ALTERED,
                  stream,
                  last,
                  sequence,
                  "the second does not name the first's hash"));
        }
        last = sequence;
        lastDigest = page[slot];
      }
    }
    return last;
  }

  private Finding at(Problem problem, long sequence, String detail) {
    return new Finding(problem, stream, sequence, sequence, detail);
  }

  private long[] page(long sequence) {
    return pages.computeIfAbsent(sequence / PAGE, any -> new long[2 * PAGE]);
  }

  private static int slot(long sequence) {
    return (int) (sequence % PAGE) * 2;
  }

  /** The hash's last 63 bits. */
  private static long digest(@Nullable String hash) {
    if (hash == null) {
      return ABSENT;
    }
    long bits = 0;
    for (int i = Math.max(0, hash.length() - 16); i < hash.length(); i++) {
      bits = bits << 4 | (Character.digit(hash.charAt(i), 16) & 0xF);
    }
    return bits << 1 | 1;
  }
}
