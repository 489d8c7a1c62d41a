package io.icewake.trail;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.model.Dataset;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.trail.Buckets;
import io.icewake.model.trail.Finding;
import io.icewake.model.trail.Finding.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds statements that share an id and say different things. Readers count an id once. */
final class IdCheck implements AutoCloseable {
  private static final byte[] PLACE = ",\"stream\":".getBytes(UTF_8);

  private record Use(String stream, long sequence, long content) {}

  private final Buckets uses = new Buckets();
  private final MessageDigest digest = Checkpoint.newDigest();

  /** An excerpt is left out, since it differs from its whole record by design. */
  void add(IcewakeRecord record, byte[] json) {
    if (record.kind() != Kind.STATEMENT || record.excerptOf() != null) {
      return;
    }
    if (record.engine() == null) {
      digest.update(json, 0, contentLength(json));
    } else {
      digest.update(factsOfEvent(record).getBytes(UTF_8));
    }
    long content = ByteBuffer.wrap(digest.digest()).getLong();
    uses.add(
        record.id(),
        out -> {
          Buckets.writeText(out, Objects.requireNonNull(record.stream()));
          out.writeLong(record.sequence());
          out.writeLong(content);
        });
  }

  /**
   * Another engine may send its event again, to a command that has since got other settings or
   * learnt a catalog's type. So only what the event alone decides must be the same.
   */
  private static String factsOfEvent(IcewakeRecord record) {
    return Arrays.asList(
            record.engine(),
            record.startTime(),
            record.durationMillis(),
            record.user(),
            record.clientAddress(),
            record.operation(),
            record.status(),
            record.reads().stream().map(read -> inCatalog(read) + read.columns()).toList(),
            record.writes().stream().map(IdCheck::inCatalog).toList())
        .toString();
  }

  private static String inCatalog(Dataset dataset) {
    return dataset.name().substring(dataset.name().indexOf('.') + 1);
  }

  /** The record's place comes last. Published again in another stream, it is still the same. */
  private static int contentLength(byte[] json) {
    for (int at = json.length - PLACE.length; at >= 0; at--) {
      if (json[at] == ',' && Arrays.equals(json, at, at + PLACE.length, PLACE, 0, PLACE.length)) {
        return at;
      }
    }
    return json.length;
  }

  /** Two contents in one place are left to the check of the chain. */
  List<Finding> findings() {
    Set<Finding> findings = new LinkedHashSet<>();
    for (int bucket = 0; bucket < Buckets.COUNT; bucket++) {
      Map<String, Use> firsts = new HashMap<>();
      uses.read(
          bucket,
          (id, in) -> {
            Use use = new Use(Buckets.readText(in), in.readLong(), in.readLong());
            Use first = firsts.putIfAbsent(id, use);
            if (first != null
                && first.content() != use.content()
                && !(first.stream().equals(use.stream()) && first.sequence() == use.sequence())) {
              String detail =
                  "has the id "
                      + id
                      + " of record "
                      + first.sequence()
                      + " of stream "
                      + first.stream()
                      + ", which says something else";
              findings.add(
                  new Finding(
                      Problem.CONFLICT, use.stream(), use.sequence(), use.sequence(), detail));
            }
          });
    }
    return List.copyOf(findings);
  }

  @Override
  public void close() throws IOException {
    uses.close();
  }
}
