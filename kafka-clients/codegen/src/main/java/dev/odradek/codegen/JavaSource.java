package dev.odradek.codegen;

/** Collects lines of Java and indents them by their braces. */
final class JavaSource {
    static final String PACKAGE = "dev.odradek.protocol.message";

    private final StringBuilder text = new StringBuilder();
    private int depth;

    JavaSource() {
        line("// Generated from src/main/protocol. Edit the definition, not this file.");
        line("package " + PACKAGE + ";");
        line("import dev.odradek.common.Uuid;");
        line("import dev.odradek.protocol.*;");
        line("import java.util.*;");
        line("import org.jspecify.annotations.Nullable;");
    }

    void line(String line) {
        if (line.startsWith("}")) {
            depth--;
        }
        text.append("    ".repeat(depth)).append(line).append('\n');
        if (line.endsWith("{")) {
            depth++;
        }
    }

    void block(String opening, Runnable contents) {
        line(opening + " {");
        contents.run();
        line("}");
    }

    /** Adds {@code contents}, to run only at the given versions. */
    void within(Versions versions, Runnable contents) {
        if (versions.equals(Versions.ALL)) {
            contents.run();
        } else {
            block("if (" + versions.condition() + ")", contents);
        }
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
