import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.Schema.Type;
import org.apache.avro.SchemaFormatter;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.idl.IdlFile;
import org.apache.avro.idl.IdlReader;

/**
 * Turns the Avro definition into immutable Java records. Avro's own generator makes mutable classes
 * that parse their schema when first used, which would cost every driver a third of a second.
 */
public final class ModelGenerator {
  private static final String RECORD =
      """
      package $PACKAGE;

      import io.icewake.model.*;
      import io.icewake.model.codec.*;
      import java.io.IOException;
      import java.time.Instant;
      import java.util.*;
      import org.jspecify.annotations.Nullable;

      /** $DOC */
      public record $NAME($COMPONENTS) implements $INTERFACES {
      $CONSTANTS
        public $NAME {
      $CHECKS  }
      $SHORT
        public static Builder builder() {
          return new Builder();
        }

        public Builder toBuilder() {
          return new Builder()$COPIES;
        }

        @Override
        public void writeTo(ValueWriter out) throws IOException {
          out.beginRecord();
      $WRITES    out.endRecord();
        }

        public static $NAME readFrom(ValueReader in) throws IOException {
          Builder builder = new Builder();
          in.beginRecord();
          for (String field = in.nextField(); field != null; field = in.nextField()) {
            switch (field) {
      $READS        default -> in.skip();
            }
          }
          return builder.build();
        }

        /** Lists and maps start empty, and optional fields absent. */
        public static final class Builder {
      $SETTERS
          public $NAME build() {
            return new $NAME($ARGUMENTS);
          }
        }
      }
      """;

  private ModelGenerator() {}

  public static void main(String[] args) throws IOException {
    IdlFile idl = new IdlReader().parse(Path.of(args[0]));
    Schema main = idl.getMainSchema();
    Path sources =
        Path.of(args[1], "generated-sources/model", main.getNamespace().replace('.', '/'));
    for (Schema type : SchemaOrder.namedTypes(main)) {
      if (type.getNamespace().equals(main.getNamespace())) {
        String source = type.getType() == Type.ENUM ? javaEnum(type) : javaRecord(type);
        write(sources.resolve(type.getName() + ".java"), source);
      }
    }
    // Other definitions need only their classes.
    if (!main.getName().equals("IcewakeRecord")) {
      return;
    }
    write(
        sources.resolve("SchemaVersion.java"),
        """
        package io.icewake.model;

        /** Identifies the schema without parsing it. */
        public final class SchemaVersion {
          /** The CRC-64-AVRO fingerprint, as in Avro's single-object encoding. */
          public static final long FINGERPRINT = %dL;

          private SchemaVersion() {}
        }
        """
            .formatted(SchemaNormalization.parsingFingerprint64(main)));
    write(
        Path.of(args[1], "generated-resources/io/icewake/model/record.avsc"),
        SchemaFormatter.format("json/pretty", main) + "\n");
  }

  /** Leaves an unchanged file alone, so that the compiler has nothing to redo. */
  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    if (!Files.exists(file) || !Files.readString(file).equals(text)) {
      Files.writeString(file, text);
    }
  }

  private static String javaEnum(Schema type) {
    String symbols = String.join(",\n  ", type.getEnumSymbols());
    return "package %s;\n\n/** %s */\npublic enum %s {\n  %s\n}\n"
        .formatted(type.getNamespace(), type.getDoc(), type.getName(), symbols);
  }

  private static String javaRecord(Schema type) {
    Collection<Field> fields = type.getFields();
    String shared = type.getProp("implements");
    return RECORD
        .replace("$PACKAGE", type.getNamespace())
        .replace("$DOC", type.getDoc())
        .replace("$NAME", type.getName())
        .replace("$INTERFACES", shared == null ? "Writable" : "Writable, " + shared)
        .replace("$COMPONENTS", each(fields, ",", f -> "\n    " + declaration(f)))
        .replace("$CONSTANTS", each(fields, "", ModelGenerator::constant))
        .replace("$CHECKS", each(fields, "", ModelGenerator::check))
        .replace("$SHORT", type.getObjectProp("shortConstructor") == null ? "" : shortOf(type))
        .replace("$COPIES", each(fields, "", f -> ".%1$s(%1$s)".formatted(f.name())))
        .replace("$WRITES", each(fields, "", ModelGenerator::writeCall))
        .replace("$READS", each(fields, "", ModelGenerator::readCase))
        .replace("$SETTERS", each(fields, "", ModelGenerator::setter))
        .replace("$ARGUMENTS", each(fields, ", ", Field::name));
  }

  /** A constructor that leaves the optional fields absent. */
  private static String shortOf(Schema type) {
    Collection<Field> fields = type.getFields();
    Collection<Field> required = fields.stream().filter(f -> !f.schema().isUnion()).toList();
    return "\n  public %s(%s) {\n    this(%s);\n  }\n"
        .formatted(
            type.getName(),
            each(required, ", ", ModelGenerator::declaration),
            each(fields, ", ", f -> f.schema().isUnion() ? "null" : f.name()));
  }

  private static String each(Collection<Field> fields, String glue, Function<Field, String> text) {
    return fields.stream().map(text).collect(joining(glue));
  }

  private static Schema present(Schema type) {
    return type.isUnion() ? type.getTypes().get(1) : type;
  }

  private static String declaration(Field field) {
    boolean optional = field.schema().isUnion();
    return (optional ? "@Nullable " : "") + javaType(field.schema(), optional) + " " + field.name();
  }

  private static String javaType(Schema declared, boolean boxed) {
    Schema type = present(declared);
    return switch (type.getType()) {
      case STRING -> "String";
      case BOOLEAN -> "boolean";
      case INT -> boxed ? "Integer" : "int";
      case LONG -> type.getLogicalType() != null ? "Instant" : boxed ? "Long" : "long";
      case ARRAY -> "List<" + javaType(type.getElementType(), true) + ">";
      case MAP -> "Map<String, String>";
      default -> type.getName();
    };
  }

  private static String constant(Field field) {
    return "  private static final FieldName %s_FIELD = new FieldName(\"%s\");\n"
        .formatted(field.name(), field.name());
  }

  private static String check(Field field) {
    String check =
        switch (field.schema().getType()) {
          case ARRAY -> "%1$s = List.copyOf(%1$s);";
          case MAP -> "%1$s = Values.sorted(%1$s);";
          case STRING, ENUM, RECORD -> "Objects.requireNonNull(%1$s, \"%1$s\");";
          case LONG -> field.schema().getLogicalType() == null ? "" : "%1$s = Values.millis(%1$s);";
          default -> "";
        };
    return check.isEmpty() ? "" : "    " + check.formatted(field.name()) + "\n";
  }

  private static String writeCall(Field field) {
    String method = field.schema().isUnion() ? "optional" : "field";
    return "    out.%s(%s_FIELD, %2$s);\n".formatted(method, field.name());
  }

  private static String readCase(Field field) {
    String name = field.name();
    Schema type = present(field.schema());
    if (type.getType() != Type.ARRAY) {
      return "        case \"%1$s\" -> builder.%1$s(%2$s);\n".formatted(name, readCall(type));
    }
    return """
                case "%1$s" -> {
                  %2$s items = new ArrayList<>();
                  for (in.beginList(); in.nextItem(); ) {
                    items.add(%3$s);
                  }
                  builder.%1$s(items);
                }
        """
        .formatted(name, javaType(type, true), readCall(type.getElementType()));
  }

  private static String readCall(Schema type) {
    return switch (type.getType()) {
      case STRING -> "in.string()";
      case BOOLEAN -> "in.flag()";
      case INT -> "Math.toIntExact(in.number())";
      case LONG -> type.getLogicalType() == null ? "in.number()" : "in.time()";
      case MAP -> "in.map()";
      case ENUM -> "in.symbol(%s.%s)".formatted(type.getName(), fallback(type));
      default -> type.getName() + ".readFrom(in)";
    };
  }

  private static String fallback(Schema type) {
    if (type.getEnumDefault() == null) {
      throw new IllegalArgumentException(
          "The enum " + type.getName() + " needs a default, for the symbols of later releases");
    }
    return type.getEnumDefault();
  }

  private static String setter(Field field) {
    String initial =
        switch (field.schema().getType()) {
          case ARRAY -> " = List.of()";
          case MAP -> " = Map.of()";
          default -> "";
        };
    return """
            private %1$s%2$s;

            /** %4$s */
            public Builder %3$s(%1$s) {
              this.%3$s = %3$s;
              return this;
            }

        """
        .formatted(declaration(field), initial, field.name(), field.doc());
  }

  /** The named types in the order in which a reader of the record meets them. */
  private static final class SchemaOrder {
    static Collection<Schema> namedTypes(Schema main) {
      Collection<Schema> found = new java.util.LinkedHashSet<>();
      visit(main, found);
      return found;
    }

    private static void visit(Schema declared, Collection<Schema> found) {
      Schema type = present(declared);
      if (type.getType() == Type.ARRAY) {
        visit(type.getElementType(), found);
      } else if (type.getType() == Type.ENUM) {
        found.add(type);
      } else if (type.getType() == Type.RECORD && found.add(type)) {
        type.getFields().forEach(field -> visit(field.schema(), found));
      }
    }
  }
}
