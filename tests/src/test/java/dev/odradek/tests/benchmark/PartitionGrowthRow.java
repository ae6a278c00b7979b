package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Implementation;
import java.util.ArrayList;
import java.util.List;

/** Shows whether the times and the memory of a {@link PartitionsRow} grow faster than the number of partitions. */
record PartitionGrowthRow(String name, int partitions) implements Row {
    /** Apache Kafka keeps a file open for each partition, which is more than common limits allow. */
    @Override
    public boolean runsOn(Implementation server) {
        return server == Implementation.ODRADEK;
    }

    @Override
    public List<Figure> measure(Trial trial) {
        List<Figure> small = new PartitionsRow(name, partitions / Growth.FACTOR).measure(trial);
        List<Figure> large = new PartitionsRow(name, partitions).measure(trial);
        int count = ManyTopics.holding(trial.scaled(partitions)).partitions();
        List<Figure> figures = new ArrayList<>();
        for (int i = 0; i < large.size(); i++) {
            String label = large.get(i).unit().label();
            double value = large.get(i).value();
            figures.add(figure(label + ", at " + count, value));
            double factor = value / small.get(i).value();
            figures.add(figure("growth for " + Growth.FACTOR + "x the partitions: " + label, factor));
        }
        return figures;
    }

    private Figure figure(String label, double value) {
        return new Figure(name, new Unit(label, false), Implementation.ODRADEK, value);
    }
}
