package dev.odradek.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.server.simulation.World.Sight;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the controller's and the leaders' state machines, as they ship, through seeded histories of faults. The threads
 * and sockets around them are modelled. {@code -Dodradek.simulation.histories=N} runs more, and
 * {@code -Dodradek.simulation.seed=S} begins at the seed that a failure names.
 */
class ClusterSimulationTest {
    private static final int DEFAULT_HISTORIES = 300;
    private static final long FIRST_SEED = Long.getLong("odradek.simulation.seed", 0);
    private static final int HISTORIES = Integer.getInteger("odradek.simulation.histories", DEFAULT_HISTORIES);

    @Test
    void noHistoryLosesARecordSplitsLeadershipOrFailsToConverge() {
        run(FIRST_SEED, HISTORIES);
    }

    @Test
    void theHistoriesReachEveryKindOfTrouble() {
        assertThat(run(0, 50)).containsExactlyInAnyOrder(Sight.values());
    }

    @Test
    void aSeedAlwaysGivesTheSameHistory() {
        assertThat(new History(7, PlantedBug.NONE).run().story())
                .isEqualTo(new History(7, PlantedBug.NONE).run().story())
                .isNotEqualTo(new History(8, PlantedBug.NONE).run().story());
    }

    @ParameterizedTest
    @CsvSource({
        "ACKNOWLEDGE_EARLY, an acknowledged record can be lost",
        "TRUNCATE_TO_HIGH_WATERMARK, an acknowledged record can be lost",
        "FORGET_AN_UNANSWERED_PROPOSAL, an acknowledged record can be lost",
        "OBEY_A_LATE_DELETION, an acknowledged record can be lost",
        "SKIP_TRUNCATION, replicas disagree below the high watermark",
        "SEND_ORDERS_BEFORE_COMMITTING, two leaders in one epoch",
        "NEVER_REPEAT_A_PROPOSAL, no convergence"
    })
    void aPlantedBugIsCaught(PlantedBug bug, String rule) {
        assertThat(LongStream.range(0, DEFAULT_HISTORIES).anyMatch(seed -> breaks(seed, bug, rule)))
                .as("some history shows that " + rule)
                .isTrue();
    }

    private static boolean breaks(long seed, PlantedBug bug, String rule) {
        try {
            new History(seed, bug).run();
            return false;
        } catch (AssertionError failure) {
            return failure.getMessage().startsWith("Seed " + seed + ": " + rule);
        }
    }

    private static Set<Sight> run(long firstSeed, int count) {
        Set<Sight> sights = EnumSet.noneOf(Sight.class);
        LongStream.range(firstSeed, firstSeed + count)
                .forEach(seed -> sights.addAll(new History(seed, PlantedBug.NONE).run().sights));
        return sights;
    }
}
