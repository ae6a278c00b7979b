package dev.odradek.tools.perf;

import dev.odradek.server.metadata.TopicNames;
import dev.odradek.tools.cli.ToolException;

/** The checks that the load tools share. */
public final class LoadArguments {
    private LoadArguments() {}

    public static void requireTopicName(String topic) {
        String problem = TopicNames.problemWith(topic);
        if (problem != null) {
            throw new ToolException(problem);
        }
    }

    public static void requirePositive(String name, long value) {
        if (value < 1) {
            throw new ToolException(name + " is " + value + ", but must be at least 1.");
        }
    }
}
