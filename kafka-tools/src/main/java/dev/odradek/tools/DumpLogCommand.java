package dev.odradek.tools;

import dev.odradek.config.ValueType;
import dev.odradek.protocol.RefusedException;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.dump.DumpOutput;
import dev.odradek.tools.dump.IndexDump;
import dev.odradek.tools.dump.RecordOptions;
import dev.odradek.tools.dump.SegmentDump;
import dev.odradek.tools.dump.StateDump;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-dump-log", description = "Prints and checks the files of a partition. It changes none.")
public final class DumpLogCommand extends Tool {
    @Option(
            names = "--files",
            required = true,
            paramLabel = "FILE,...",
            description = "Files that end in .log, .index, .timeindex, .txnindex or .snapshot.")
    private String files = "";

    @Mixin
    private final RecordOptions records = new RecordOptions();

    @Option(names = "--max-bytes", paramLabel = "N", description = "Print the batches in the first N bytes of a .log.")
    private long maxBytes = Long.MAX_VALUE;

    @Option(names = "--verify-index-only", description = "Check an index against its .log without printing it.")
    private boolean verifyIndexOnly;

    @Option(names = "--index-sanity-check", description = "Check only an index's size and order, without its .log.")
    private boolean indexSanityCheck;

    @Option(names = "--max-message-size", paramLabel = "N", description = "No effect: batches of any size are read.")
    int maxMessageSize;

    public static void main(String[] args) {
        new DumpLogCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-dump-log.sh --files data/orders-0/00000000000000000000.log --print-data-log
                kafka-dump-log.sh --files data/orders-0/00000000000000000000.index --verify-index-only
                """;
    }

    @Override
    public Integer call() {
        List<String> names = ValueType.readList(files);
        if (names.isEmpty() || maxBytes < 0) {
            throw new ToolException("--files needs at least one file, and --max-bytes cannot be negative.");
        }
        if (has("--max-message-size")) {
            warn("--max-message-size has no effect, since batches of any size are read.");
        }
        DumpOutput output = new DumpOutput(out(), err());
        SegmentDump segments = new SegmentDump(output, records, maxBytes);
        for (String name : names) {
            Path file = Path.of(name);
            output.line("Dumping " + file);
            try {
                dump(file, segments, output);
            } catch (RefusedException | IllegalArgumentException problem) {
                output.problem(file, describe(problem));
            } catch (IOException | UncheckedIOException problem) {
                output.problem(file, "It cannot be read: " + problem);
            }
        }
        output.flush();
        return output.hadProblems() ? FAILURE : SUCCESS;
    }

    private void dump(Path file, SegmentDump segments, DumpOutput output) throws IOException {
        String name = file.toString();
        String kind = name.substring(name.lastIndexOf('.') + 1);
        if (!Files.isRegularFile(file)) {
            output.problem(file, Files.exists(file) ? "Name files, not a directory." : "There is no such file.");
            return;
        }
        switch (kind) {
            case "log" -> segments.print(file);
            case "index", "timeindex" -> {
                IndexDump index = new IndexDump(output, file);
                if (indexSanityCheck) {
                    index.checkSanity();
                } else {
                    index.verify(!verifyIndexOnly);
                }
            }
            case "txnindex" -> new StateDump(output, file).printAborts();
            case "snapshot" -> new StateDump(output, file).printProducers();
            default -> output.problem(file, "Its name must end in .log, .index, .timeindex, .txnindex or .snapshot.");
        }
    }
}
