package dev.odradek.server.log;

import dev.odradek.common.Uuid;
import dev.odradek.server.support.StartupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file partition.metadata, which ties a directory to one incarnation of its topic. */
final class TopicIdFile {
    private static final String NAME = "partition.metadata";
    private static final Pattern LAYOUT = Pattern.compile("version:\\s*0\\s+topic_id:\\s*([\\w-]{22})");

    private TopicIdFile() {}

    /** {@link Uuid#ZERO_UUID} if the file is missing or empty. */
    static Uuid read(Path directory) throws IOException {
        String text = Disk.readText(directory.resolve(NAME));
        if (text == null || text.isBlank()) {
            return Uuid.ZERO_UUID;
        }
        Matcher matcher = LAYOUT.matcher(text.strip());
        if (!matcher.matches()) {
            throw new StartupException(directory.resolve(NAME)
                    + " is damaged. Delete it, and the broker will take the topic's id from the controller.");
        }
        return Uuid.fromString(matcher.group(1));
    }

    static void write(Path directory, Uuid topicId) throws IOException {
        Disk.replaceDurably(directory.resolve(NAME), textOf(topicId));
    }

    static void writeTo(UnsyncedFolder folder, Uuid topicId) throws IOException {
        folder.replace(NAME, textOf(topicId));
    }

    private static String textOf(Uuid topicId) {
        return "version: 0\ntopic_id: " + topicId;
    }
}
