package dev.odradek.server.log;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The layout that the offset and epoch checkpoints share: version 0, a count, then that many lines of fields. */
final class CheckpointFile {
    private static final Pattern SPACES = Pattern.compile("\\s+");

    private CheckpointFile() {}

    /** A missing or empty file has no rows. Throws IllegalArgumentException for any other layout. */
    static List<String[]> read(Path file, int fields) throws IOException {
        String text = Disk.readText(file);
        if (text == null || text.isBlank()) {
            return List.of();
        }
        String[] words = SPACES.split(text.strip(), -1);
        if (words.length < 2
                || !words[0].equals("0")
                || (long) Integer.parseInt(words[1]) * fields != words.length - 2) {
            throw new IllegalArgumentException("its version or its count of lines is wrong");
        }
        List<String[]> rows = new ArrayList<>();
        for (int at = 2; at < words.length; at += fields) {
            rows.add(Arrays.copyOfRange(words, at, at + fields));
        }
        return rows;
    }

    static void write(Path file, List<String> lines) throws IOException {
        Disk.replaceDurably(file, textOf(lines));
    }

    static String textOf(List<String> lines) {
        StringBuilder text = new StringBuilder("0\n").append(lines.size()).append('\n');
        lines.forEach(line -> text.append(line).append('\n'));
        return text.toString();
    }
}
