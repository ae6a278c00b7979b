package dev.odradek.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.embedded.EmbeddedKafka;
import dev.odradek.tools.cli.Tool;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** How a tool ended in this JVM, and what it printed. */
record Outcome(int exitCode, String out, String err) {
    /** In {@code line}, BROKER and ZOOKEEPER stand for the options that say where {@code kafka} is. */
    static Outcome of(Tool tool, EmbeddedKafka kafka, String line) {
        String[] args = line.replace("BROKER", "--bootstrap-server " + kafka.bootstrapServers())
                .replace("ZOOKEEPER", "--zookeeper " + kafka.zooKeeperConnect())
                .split(" +");
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = tool.run(new PrintWriter(out), new PrintWriter(err), args);
        return new Outcome(exitCode, out.toString(), err.toString());
    }

    /** The output, which must be that of a success without warnings. */
    String cleanOut() {
        assertThat(err).isEmpty();
        assertThat(exitCode).isZero();
        return out;
    }

    /** The rows of a table, with single spaces between the cells. */
    List<String> rows() {
        return out.strip()
                .replaceAll(" +", " ")
                .lines()
                .map(String::strip)
                .skip(1)
                .toList();
    }
}
