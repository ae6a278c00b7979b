package dev.odradek.tools.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The {@code --json} flag of the commands that list or describe. */
public final class JsonOption {
    @Option(names = "--json", order = 999, description = "Print JSON in place of text.")
    private boolean set;

    public boolean isSet() {
        return set;
    }

    /**
     * Prints records, maps, lists and plain values as one line. Only this method touches Jackson, which takes longer to
     * load than most commands take to run.
     */
    public void print(PrintWriter out, Object value) {
        out.println(new ObjectMapper().valueToTree(value).toString());
    }
}
