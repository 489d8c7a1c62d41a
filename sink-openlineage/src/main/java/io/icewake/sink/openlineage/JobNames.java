package io.icewake.sink.openlineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.model.Application;
import io.icewake.model.Dataset;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Operation;
import io.icewake.model.names.DatesInNames;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Names jobs so that tonight's run of a statement belongs to the same job as last night's.
 *
 * <p>Catalogs keep only a job's latest inputs and outputs. So statements with different sources are
 * different jobs, even when they write the same table.
 */
final class JobNames {
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}");
  private static final Pattern WORD_START =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])");
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}0-9]+");
  private static final Pattern EDGES = Pattern.compile("^[^\\p{L}\\w]+|[^\\p{L}\\w]+$");
  private static final int MAX_PART_LENGTH = 100;

  private final DatasetNames datasets;

  JobNames(DatasetNames datasets) {
    this.datasets = datasets;
  }

  /** The application's name in snake case, as OpenLineage Spark has it. */
  static String application(IcewakeRecord record) {
    Application application = record.application();
    String name = null;
    if (application != null) {
      name =
          application.openLineageName() != null
              ? application.openLineageName()
              : application.name();
    }
    String part = name == null ? "" : part(name);
    return part.isEmpty() ? part(EventMapper.engine(record)) : part;
  }

  /** {@code application.operation.subject}, then a digest if other datasets take part. */
  String statement(IcewakeRecord record) {
    List<String> parts = new ArrayList<>();
    parts.add(application(record));
    parts.add(
        record.procedure() != null
            ? part(record.procedure().name())
            : Objects.requireNonNullElse(record.operation(), Operation.OTHER)
                .name()
                .toLowerCase(Locale.ROOT));
    SortedSet<String> targets = labels(record.writes());
    SortedSet<String> sources = labels(record.reads());
    sources.removeAll(targets);
    SortedSet<String> subjects = targets.isEmpty() ? sources : targets;
    if (!subjects.isEmpty()) {
      parts.add(part(tail(subjects.first())));
    }
    if (targets.size() + sources.size() > 1) {
      String all = targets + "<" + sources;
      parts.add(UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString().substring(0, 8));
    }
    return String.join(".", parts);
  }

  private SortedSet<String> labels(List<? extends Dataset> side) {
    SortedSet<String> labels = new TreeSet<>();
    for (Dataset dataset : side) {
      // A path's identifier has lost the partition folders, which differ from run to run.
      String name =
          dataset.type() == DatasetType.PATH
              ? datasets.identify(dataset).getName()
              : dataset.name();
      labels.add(DatesInNames.replace(name, "date").toLowerCase(Locale.ROOT));
    }
    return labels;
  }

  /** The last two steps of a path; any other name whole. */
  private static String tail(String name) {
    return name.substring(name.lastIndexOf('/', name.lastIndexOf('/') - 1) + 1);
  }

  private static String part(String text) {
    String plain = Normalizer.normalize(DatesInNames.replace(text, "date"), Normalizer.Form.NFKD);
    plain = EDGES.matcher(ACCENTS.matcher(plain).replaceAll("")).replaceAll("");
    String words = WORD_START.matcher(plain).replaceAll("_").toLowerCase(Locale.ROOT);
    String part = SEPARATORS.matcher(words).replaceAll("_");
    return part.codePointCount(0, part.length()) <= MAX_PART_LENGTH
        ? part
        : part.substring(0, part.offsetByCodePoints(0, MAX_PART_LENGTH));
  }
}
