package dev.odradek.server.simulation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/** The clock, the dice and the agenda of one history. All that happens follows from the seed. */
final class World {
    /** Things that a history should be seen to have done, or it proves little. */
    enum Sight {
        ACKNOWLEDGEMENT,
        TRUNCATION,
        CRASH,
        SESSION_EXPIRY,
        CONTROLLED_SHUTDOWN,
        CONTROLLER_FAILOVER,
        FENCED_COMMIT,
        FENCED_ORDER,
        LOST_ZOOKEEPER_REPLY,
        LOST_ALTER_PARTITION_REPLY,
        REFUSED_PROPOSAL,
        PARTIAL_COMMIT,
        MOVE,
        CANCELLED_MOVE,
        DELETED_COPY,
        PREFERRED_ELECTION
    }

    private record Event(long atMs, long order, Runnable action) {}

    final Random random;
    final PlantedBug bug;
    final Set<Sight> sights = EnumSet.noneOf(Sight.class);

    /** Each history has its own weather, since a fault that is always rare seldom meets another. */
    final int lossPercent;

    final int repeatPercent;
    private final int slowPercent;

    /** While set, messages and replies go astray. */
    boolean stormy = true;

    private final PriorityQueue<Event> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Event::atMs).thenComparingLong(Event::order));
    private final List<String> story = new ArrayList<>();
    private long nowMs;
    private long eventCount;

    World(long seed, PlantedBug bug) {
        // Neighbouring seeds would begin with nearly the same draws.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.bug = bug;
        this.slowPercent = anyOf(List.of(0, 3, 10, 25));
        this.lossPercent = anyOf(List.of(0, 4, 15));
        this.repeatPercent = anyOf(List.of(0, 4, 40));
    }

    long nowMs() {
        return nowMs;
    }

    void after(long delayMs, Runnable action) {
        agenda.add(new Event(nowMs + delayMs, eventCount++, action));
    }

    void run(long durationMs) {
        long untilMs = nowMs + durationMs;
        while (agenda.element().atMs() <= untilMs) {
            Event event = agenda.remove();
            nowMs = event.atMs();
            event.action().run();
        }
        nowMs = untilMs;
    }

    /** True with this chance during the storm, and never after it. */
    boolean mishap(int percent) {
        return stormy && random.nextInt(100) < percent;
    }

    /** Usually short, but sometimes longer than any timeout. */
    long latencyMs() {
        return 1L + random.nextInt(mishap(slowPercent) ? 3000 : 20);
    }

    <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void tell(String what) {
        story.add(nowMs + " ms: " + what);
    }

    List<String> story() {
        return story;
    }
}
