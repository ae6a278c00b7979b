package dev.odradek.tests.benchmark;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;

import dev.odradek.tests.benchmark.load.Marks;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import dev.odradek.tests.harness.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lets a load program warm up, and then cuts its run into windows. {@link Marks} is the program's side. */
record Watch(List<Server> brokers, int warmUpLimitS, int windowS, int windows) {
    private record Spent(long brokerCpuNs, long clientCpuNs) {}

    List<Window> run(Program program) {
        try (RunningProgram load = program.start()) {
            List<Spent> spent = mark(load.awaitOutput(Marks.READY));
            List<String> answers = load.awaitExit()
                    .assertSucceeded()
                    .stdout()
                    .lines()
                    .filter(line -> line.startsWith(Marks.ELAPSED_NS))
                    .toList();
            return IntStream.rangeClosed(1, windows)
                    .mapToObj(end -> new Window(
                            spent.get(end).brokerCpuNs - spent.get(end - 1).brokerCpuNs,
                            spent.get(end).clientCpuNs - spent.get(end - 1).clientCpuNs,
                            readings(answers.get(end))))
                    .toList();
        }
    }

    /** The first mark ends the warm-up. */
    private List<Spent> mark(RunningProgram load) {
        List<Spent> spent = new ArrayList<>();
        try (OutputStream marks = load.stdin()) {
            new WarmUp(pids(load), warmUpLimitS).await();
            while (spent.size() <= windows) {
                SECONDS.sleep(spent.isEmpty() ? 0 : windowS);
                marks.write('\n');
                marks.flush();
                spent.add(new Spent(cpuNs(brokers), load.cpuNs()));
            }
        } catch (IOException | UncheckedIOException | InterruptedException e) {
            throw new AssertionError("The load ended early: " + load.output(), e);
        }
        return spent;
    }

    private List<Long> pids(RunningProgram load) {
        return Stream.concat(brokers.stream().map(Server::process), Stream.of(load))
                .map(RunningProgram::pid)
                .toList();
    }

    static long cpuNs(List<Server> servers) {
        return servers.stream().mapToLong(server -> server.process().cpuNs()).sum();
    }

    private static Map<String, Double> readings(String answer) {
        return Arrays.stream(answer.split(" "))
                .map(reading -> reading.split("="))
                .collect(toMap(pair -> pair[0], pair -> Double.valueOf(pair[1])));
    }
}
