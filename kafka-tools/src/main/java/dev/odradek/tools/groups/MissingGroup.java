package dev.odradek.tools.groups;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ConsumerGroupListing;
import dev.odradek.config.Spelling;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** What to say of a group that does not exist, with the name that was probably meant. */
public final class MissingGroup {
    private MissingGroup() {}

    public static String problem(Admin admin, String typed) throws ExecutionException, InterruptedException {
        List<String> existing = admin.listConsumerGroups().valid().get().stream()
                .map(ConsumerGroupListing::groupId)
                .toList();
        return "Consumer group '" + typed + "' does not exist." + Spelling.suggestion(typed, existing);
    }
}
