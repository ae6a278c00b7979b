package dev.odradek.tools.cli;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ListTopicsOptions;
import dev.odradek.config.Spelling;
import java.util.Collection;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;

/** The failure for a topic that does not exist, with the name that was probably meant. */
public final class MissingTopic {
    private MissingTopic() {}

    public static ToolException among(Collection<String> existing, String typed) {
        return new ToolException(
                "Topic '" + typed + "' does not exist." + Spelling.suggestion(typed, new TreeSet<>(existing)));
    }

    /** Throws for the first of {@code typed} that the cluster does not have. */
    public static void check(Admin admin, Collection<String> typed) throws ExecutionException, InterruptedException {
        if (typed.isEmpty()) {
            return;
        }
        Collection<String> existing = admin.listTopics(new ListTopicsOptions().listInternal(true))
                .names()
                .get();
        for (String topic : typed) {
            if (!existing.contains(topic)) {
                throw among(existing, topic);
            }
        }
    }
}
