package dev.odradek.tools.dump;

import dev.odradek.tools.cli.ToolException;
import java.io.PrintWriter;
import java.nio.file.Path;

/** Where a dump goes. Lines are written in blocks, and a closed pipe ends the dump. */
public final class DumpOutput {
    private static final int BLOCK_CHARS = 32 << 10;

    private final PrintWriter out;
    private final PrintWriter err;
    private final StringBuilder block = new StringBuilder();
    private boolean hadProblems;

    public DumpOutput(PrintWriter out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    public void line(CharSequence line) {
        block.append(line).append('\n');
        if (block.length() >= BLOCK_CHARS) {
            flush();
        }
    }

    /** The dump goes on, but will count as failed. */
    public void problem(Path file, String problem) {
        flush();
        err.println("Error: " + file + ": " + problem);
        hadProblems = true;
    }

    public boolean hadProblems() {
        return hadProblems;
    }

    public void flush() {
        out.append(block);
        block.setLength(0);
        if (out.checkError()) {
            throw new ToolException("The output is closed or full, so the dump is incomplete.");
        }
    }
}
