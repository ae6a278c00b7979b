package dev.odradek.tools.groups;

import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The file of {@code --export} and {@code --from-file}: lines of {@code [group,]topic,partition,offset}. It is read as
 * a spreadsheet or an editor saves it: with commas, semicolons or tabs, quotes, blank rows and a header.
 */
final class OffsetsCsv {
    private static final List<String> COLUMNS = List.of("group", "topic", "partition", "offset");

    /** One cell and the separator after it. */
    private static final String CELL = "\\G *+(?:\"((?:[^\"]++|\"\")*+)\" *+|([^\"%1$s]*+))(?:%1$s|$)";

    private final Path file;
    private final @Nullable String onlyGroup;
    private final Map<String, Map<TopicPartition, Long>> offsets = new TreeMap<>();
    private @Nullable List<String> header;
    private int lineNumber;

    private OffsetsCsv(Path file, @Nullable String onlyGroup) {
        this.file = file;
        this.onlyGroup = onlyGroup;
    }

    static String line(@Nullable String groupId, TopicPartition partition, long offset) {
        String line = partition.topic() + "," + partition.partition() + "," + offset;
        if (groupId == null) {
            return line;
        }
        return (groupId.matches("[\\w.-]+") ? groupId : '"' + groupId.replace("\"", "\"\"") + '"') + "," + line;
    }

    /** The offsets by group. Lines without a group belong to {@code onlyGroup}. */
    static Map<String, Map<TopicPartition, Long>> read(Path file, @Nullable String onlyGroup) {
        OffsetsCsv csv = new OffsetsCsv(file, onlyGroup);
        try {
            Files.readString(file).replace("\uFEFF", "").lines().forEach(csv::readLine);
        } catch (NoSuchFileException e) {
            throw new ToolException("Cannot read " + file + ": there is no such file.", e);
        } catch (IOException e) {
            throw new ToolException("Cannot read " + file + " as UTF-8 text: " + e.getMessage(), e);
        }
        if (csv.offsets.isEmpty()) {
            throw new ToolException(file + " has no offsets.");
        }
        return csv.offsets;
    }

    private void readLine(String line) {
        lineNumber++;
        if (line.matches("[\\s,;\"]*|sep=.")) {
            return;
        }
        List<String> cells = split(line);
        List<String> names = cells.stream()
                .map(cell -> cell.toLowerCase(Locale.ROOT).replaceFirst("^new.", ""))
                .toList();
        if (COLUMNS.containsAll(names) && names.containsAll(COLUMNS.subList(1, 4))) {
            header = names;
            return;
        }
        List<String> columns = header != null ? header : COLUMNS.subList(cells.size() == 3 ? 1 : 0, 4);
        if (cells.size() != columns.size()) {
            throw problem("expected " + (header != null ? String.join(",", header) : "[group,]topic,partition,offset")
                    + " but found '" + line + "'");
        }
        String groupId = columns.contains("group") ? cells.get(columns.indexOf("group")) : onlyGroup;
        if (groupId == null) {
            throw problem("it names no group. Give exactly one --group, or write group,topic,partition,offset");
        }
        TopicPartition partition = new TopicPartition(cells.get(columns.indexOf("topic")), (int)
                number("partition", cells.get(columns.indexOf("partition")), 9));
        long offset = number("offset", cells.get(columns.indexOf("offset")), 18);
        Long earlier = offsets.computeIfAbsent(groupId, id -> new TreeMap<>(Partitions.ORDER))
                .put(partition, offset);
        if (earlier != null && earlier != offset) {
            throw problem(partition + " has both offset " + earlier + " and " + offset + ". Keep one");
        }
    }

    /** The separator is the last one on the line, where no name can hold it. Empty cells at the end are dropped. */
    private List<String> split(String line) {
        String text = line.replaceFirst("[\\s,;]+$", "");
        int last = Math.max(text.lastIndexOf(','), Math.max(text.lastIndexOf(';'), text.lastIndexOf('\t')));
        Matcher cell = Pattern.compile(CELL.formatted(last < 0 ? ',' : text.charAt(last)))
                .matcher(text);
        List<String> cells = new ArrayList<>();
        while (cell.find()) {
            cells.add(
                    cell.group(1) != null
                            ? cell.group(1).replace("\"\"", "\"")
                            : cell.group(2).strip());
            if (cell.end() == text.length()) {
                return cells;
            }
        }
        throw problem("a quote is out of place in '" + line + "'");
    }

    /** A spreadsheet's 1.2E+11 has lost digits, and 1.000 may mean two things. */
    private long number(String column, String cell, int maxDigits) {
        if (!cell.strip().matches("\\d{1," + maxDigits + "}")) {
            throw problem("the " + column + " '" + cell + "' is not a whole number in plain digits");
        }
        return Long.parseLong(cell.strip());
    }

    private ToolException problem(String what) {
        return new ToolException("Line " + lineNumber + " of " + file + ": " + what + ".");
    }
}
