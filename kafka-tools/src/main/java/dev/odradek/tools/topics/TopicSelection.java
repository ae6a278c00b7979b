package dev.odradek.tools.topics;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ListTopicsOptions;
import dev.odradek.clients.admin.TopicListing;
import dev.odradek.common.Uuid;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.tools.cli.MissingTopic;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.cli.TopicPattern;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose topics. Every list of names is sorted. */
public final class TopicSelection {
    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "The topic. Except with --create, it may be a regular expression.")
    private @Nullable String topic;

    @Option(names = "--topic-id", paramLabel = "ID", description = "Describe the topic with this id.")
    private @Nullable String topicId;

    @Option(names = "--exclude-internal", description = "Leave out internal topics such as __consumer_offsets.")
    private boolean excludeInternal;

    @Option(names = "--if-exists", description = "Do nothing if no topic matches.")
    private boolean ifExists;

    /** The text of --topic, which must have been given. */
    public String name() {
        return Objects.requireNonNull(topic);
    }

    public List<String> toList(Admin admin) throws ExecutionException, InterruptedException {
        return matching(names(listings(admin)));
    }

    public List<String> toDescribe(Admin admin) throws ExecutionException, InterruptedException {
        Collection<TopicListing> all = listings(admin);
        if (topicId == null) {
            return required(matching(names(all)), names(all));
        }
        Uuid id = Uuid.fromString(topicId);
        List<String> found = names(
                all.stream().filter(listing -> listing.topicId().equals(id)).toList());
        if (found.isEmpty() && !ifExists) {
            throw new ToolException("No topic has the id " + id + ".");
        }
        return found;
    }

    /**
     * The topics to grow or delete, which cannot be undone. So the name of an existing topic means that topic alone,
     * though its dots would match others, and no pattern reaches an internal topic.
     */
    public List<String> toChange(Admin admin) throws ExecutionException, InterruptedException {
        List<String> all = names(listings(admin));
        if (all.contains(name())) {
            return List.of(name());
        }
        return required(
                matching(all).stream()
                        .filter(name -> !TopicNames.isInternal(name))
                        .toList(),
                all);
    }

    private Collection<TopicListing> listings(Admin admin) throws ExecutionException, InterruptedException {
        return admin.listTopics(new ListTopicsOptions().listInternal(!excludeInternal))
                .listings()
                .get();
    }

    private List<String> matching(List<String> names) {
        return topic == null
                ? names
                : names.stream()
                        .filter(TopicPattern.compile(topic).asMatchPredicate())
                        .toList();
    }

    private List<String> required(List<String> found, List<String> all) {
        if (found.isEmpty() && topic != null && !ifExists) {
            throw MissingTopic.among(all, topic);
        }
        return found;
    }

    private static List<String> names(Collection<TopicListing> listings) {
        return listings.stream().map(TopicListing::name).sorted().toList();
    }
}
