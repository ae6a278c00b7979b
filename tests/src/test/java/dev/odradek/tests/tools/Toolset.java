package dev.odradek.tests.tools;

import dev.odradek.tests.harness.Outcome;
import java.util.List;

/** Somebody's command-line tools, run without a new JVM for each command. */
interface Toolset {
    /** The script is named without {@code kafka-} and {@code .sh}, as in {@code topics}. */
    Outcome run(String script, List<String> arguments);

    /** The command's words are parted by spaces, as in {@code topics --list}. */
    default Outcome run(String command) {
        List<String> words = List.of(command.split(" +"));
        return run(words.get(0), words.subList(1, words.size()));
    }
}
