package dev.odradek.server.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.concurrent.DefaultEventExecutorGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CoordinatorThreadTest {
    private final EventExecutorGroup loops = new DefaultEventExecutorGroup(3, new DefaultThreadFactory("loop"));
    private final CoordinatorThread scheduler = new CoordinatorThread("own", loops);
    private final List<String> places = new ArrayList<>();

    @AfterEach
    void close() {
        scheduler.stop();
        loops.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    @Test
    void aLoopRunsItsBriefTasksUpToOneThatIsNot() throws Exception {
        postFromALoopAndStop(() -> {
            scheduler.postBrief(this::notePlace);
            scheduler.post(this::notePlace);
            scheduler.postBrief(this::notePlace);
        });

        assertThat(places).containsExactly("loop", "own", "own");
    }

    @Test
    void aLoopLeavesALongQueueToTheThread() throws Exception {
        int max = CoordinatorThread.MAX_TASKS_ON_A_LOOP;
        postFromALoopAndStop(() -> IntStream.rangeClosed(0, max).forEach(i -> scheduler.postBrief(this::notePlace)));

        assertThat(places.subList(0, max)).containsOnly("loop");
        assertThat(places.get(max)).isEqualTo("own");
    }

    @Test
    void noOtherThreadRunsWhatItPosts() {
        scheduler.postBrief(this::notePlace);
        scheduler.stop();

        assertThat(places).containsExactly("own");
    }

    @Test
    void tasksOfSeveralLoopsRunOneAtATimeAndEachLoopsInOrder() throws Exception {
        record Run(EventExecutor poster, int number) {}
        List<Run> runs = new ArrayList<>();
        List<Integer> numbers = IntStream.range(0, 5_000).boxed().toList();
        List<Future<?>> postings = new ArrayList<>();
        for (int number : numbers) {
            for (EventExecutor loop : loops) {
                postings.add(loop.submit(() -> scheduler.postBrief(() -> runs.add(new Run(loop, number)))));
            }
        }
        for (Future<?> posting : postings) {
            posting.get();
        }
        scheduler.stop();

        assertThat(loops)
                .allSatisfy(loop -> assertThat(runs.stream()
                                .filter(run -> run.poster.equals(loop))
                                .map(Run::number))
                        .isEqualTo(numbers));
    }

    @Test
    void dropsAnAlarmThatIsSetWhileItStops() {
        scheduler.stop();

        assertThat(scheduler.schedule(() -> {}, 60_000).isDone()).isTrue();
        assertThat(scheduler.post(() -> {})).isFalse();
    }

    private void postFromALoopAndStop(Runnable posting) throws Exception {
        loops.submit(posting).get();
        scheduler.stop();
    }

    private void notePlace() {
        places.add(Thread.currentThread().getName().split("-", -1)[0]);
    }
}
