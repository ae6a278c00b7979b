package dev.odradek.tools.reassign;

import static dev.odradek.tools.reassign.Wording.joined;
import static dev.odradek.tools.reassign.Wording.plural;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.TopicPartition;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** The end of {@code --verify} and {@code --cancel}: clears a plan's throttles, but none that another move needs. */
public record ThrottleRemoval(Admin admin, Reassignment plan, PrintWriter out, Consumer<String> warnings) {
    private static final Duration BROKER_PATIENCE = Duration.ofSeconds(10);

    public void run() throws ExecutionException, InterruptedException {
        Throttle throttle = new Throttle(admin);
        Set<TopicPartition> others = ClusterState.moves(admin).keySet();
        Set<Integer> brokers = ClusterState.liveBrokers(admin).keySet();
        ClusterState.requireAnswering(admin, others.isEmpty() ? brokers : Set.of());
        if (others.isEmpty()
                && !Directories.readWithin(BROKER_PATIENCE, admin, brokers).hasMoves()) {
            out.println(
                    "Clearing broker-level throttles on " + plural("broker", brokers.size()) + " " + joined(brokers));
            throttle.clearBrokers(brokers);
        } else {
            warnings.accept("The brokers keep their throttles, because other moves are under way.");
        }
        Set<String> topics = plan.topics();
        others.forEach(partition -> topics.remove(partition.topic()));
        if (!topics.isEmpty()) {
            out.println("Clearing topic-level throttles on " + plural("topic", topics.size()) + " " + joined(topics));
            throttle.clearTopics(topics);
        }
    }
}
