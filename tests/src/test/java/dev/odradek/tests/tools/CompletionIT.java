package dev.odradek.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** bin/completion.bash in a real bash, which calls whatever function it has registered for a command. */
class CompletionIT {
    private static final String PRESS_TAB = """
            set -u
            source "$1" && shift
            for line; do
              read -r -a COMP_WORDS <<<"$line"
              [[ $line != *' ' ]] || COMP_WORDS+=('')
              COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
              registered=$(complete -p "${COMP_WORDS[0]##*/}") && registered=${registered#*-F }
              "${registered%% *}" "${COMP_WORDS[0]}" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
              echo "${COMPREPLY[*]-}"
            done
            """;

    @TempDir
    Path folder;

    @Test
    void offersExactlyTheFlagsThatEachToolDeclares() {
        List<String> tools = EveryScriptIT.tools();

        List<String> replies = complete(
                OurTools.BIN, tools.stream().map(script -> script + " --").toList());

        for (int i = 0; i < tools.size(); i++) {
            List<String> declared = new CommandLine(
                            OurTools.behind(tools.get(i)).orElseThrow())
                    .getCommandSpec().options().stream()
                            .filter(option -> !option.hidden())
                            .flatMap(option -> List.of(option.names()).stream())
                            .filter(name -> name.startsWith("--"))
                            .toList();
            assertThat(replies.get(i).split(" ")).as(tools.get(i)).containsExactlyInAnyOrderElementsOf(declared);
        }
    }

    @Test
    void completesFlagsAndActionsInTheArchiveAndLeavesValuesToBash() {
        List<List<String>> cases = List.of(
                List.of("bin/kafka-cluster --boo", "--bootstrap-server"),
                List.of("kafka-cluster.sh ", "cluster-id status"),
                List.of("kafka-cluster.sh --bootstrap-server a:1 st", "status"),
                List.of("kafka-cluster.sh status st", ""),
                List.of("kafka-cluster.sh status --json --ma", "--max-lag"),
                List.of("kafka-cluster.sh --config ", ""),
                List.of("kafka-cluster.sh --config = ", ""),
                List.of("kafka-server-start.sh -", "-daemon --override"),
                List.of("kafka-server-start.sh -daemon ", ""),
                List.of("kafka-server-stop.sh --", "--node-id"),
                List.of("quickstart.sh --ensemble --d", "--data-dir"),
                List.of("quickstart.sh --data-dir ", ""),
                List.of("zookeeper-server-start -", "-daemon"));
        Path bin = Installation.unpackInto(folder.resolve("odradek (a copy)"))
                .home()
                .resolve("bin");

        assertThat(complete(bin, cases.stream().map(each -> each.get(0)).toList()))
                .isEqualTo(cases.stream().map(each -> each.get(1)).toList());
    }

    /** The choices for each line, with the cursor at its end. */
    private List<String> complete(Path bin, List<String> lines) {
        Outcome outcome = new Program(
                        "completion", "bash", "-c", PRESS_TAB, "bash", bin.resolve("completion.bash"), lines)
                .in(folder)
                .run();
        assertThat(outcome.assertSucceeded().stderr()).isEmpty();
        return outcome.stdout().lines().toList();
    }
}
