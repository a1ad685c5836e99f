package io.etltrail.test;

import io.etltrail.spi.LogProvider;
import java.util.ArrayList;
import java.util.List;

class MessageLogTest extends LogProviderContract {
    private final List<String> queue = new ArrayList<>();

    @Override
    protected LogProvider newProvider() {
        return new MessageLog(queue::add);
    }

    @Override
    protected String stored() {
        return queue.toString();
    }
}
