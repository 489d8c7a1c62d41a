package io.icewake.console.script;

import io.icewake.console.UserError;
import io.icewake.console.script.Token.Kind;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Splits a script at the semicolons that end its statements. */
public final class Script {
  private static final Set<String> BEFORE_BLOCK =
      Set.of("", ";", ":", "BEGIN", "ATOMIC", "THEN", "ELSE", "DO", "LOOP", "REPEAT");
  private static final Set<String> BEFORE_END = Set.of(";", "BEGIN", "ATOMIC");
  private static final Set<String> OTHER_ENDS =
      Set.of("IF", "CASE", "WHILE", "LOOP", "REPEAT", "FOR");

  private Script() {}

  /** Reads all statements, so that a fault anywhere shows before the first one runs. */
  public static List<Statement> read(Path file, Parameters parameters) throws IOException {
    try {
      return parse(text(file), parameters);
    } catch (ScriptException e) {
      throw new UserError(file + ":" + e.getMessage(), e);
    }
  }

  /** A UTF-8 file that a user saved, without byte order mark and with plain line ends. */
  public static String text(Path file) throws IOException {
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new UserError(file + ": no such file");
    }
    try {
      return Files.readString(file).replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
    } catch (CharacterCodingException e) {
      throw new UserError(file + " is not UTF-8 text; save it as UTF-8", e);
    }
  }

  static List<Statement> parse(String sql, Parameters parameters) {
    List<Statement> statements = new ArrayList<>();
    for (List<Token> tokens : group(Token.split(sql))) {
      StringBuilder text = new StringBuilder();
      tokens.forEach(token -> text.append(parameters.fill(token)));
      statements.add(new Statement(text.toString(), tokens.get(0).line()));
      parameters.learn(text.toString());
    }
    return statements;
  }

  private static List<List<Token>> group(List<Token> tokens) {
    List<Integer> code = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).kind() != Kind.BLANK) {
        code.add(i);
      }
    }
    List<String> words = code.stream().map(i -> tokens.get(i).upper()).toList();
    List<List<Token>> statements = new ArrayList<>();
    for (int start = 0; start < words.size(); ) {
      int end = end(words, start);
      if (end < 0) {
        throw new ScriptException(tokens.get(code.get(start)).line(), "this BEGIN has no END");
      }
      if (end > start) {
        statements.add(tokens.subList(code.get(start), code.get(end - 1) + 1));
      }
      start = end + 1;
    }
    return statements;
  }

  /** BEGIN and END are also names, and END closes CASE too, so their neighbours decide. */
  private static int end(List<String> words, int start) {
    int depth = 0;
    boolean inHandler = false;
    String previous = "";
    for (int at = start; at < words.size(); at++) {
      String word = words.get(at);
      String next = at + 1 < words.size() ? words.get(at + 1) : "";
      if (word.equals(";") && depth == 0) {
        return at;
      }
      boolean mayOpen = depth > 0 || at == start || (at == start + 2 && previous.equals(":"));
      if (word.equals("BEGIN") && mayOpen && (inHandler || BEFORE_BLOCK.contains(previous))) {
        depth++;
      } else if (word.equals("END") && BEFORE_END.contains(previous) && depth > 0) {
        depth -= OTHER_ENDS.contains(next) ? 0 : 1;
      }
      inHandler = word.equals("HANDLER") || (inHandler && !BEFORE_END.contains(word));
      previous = word;
    }
    return depth == 0 ? words.size() : -1;
  }
}
