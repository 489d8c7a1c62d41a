@NullMarked
package io.icewake.sink.kafka;

import org.jspecify.annotations.NullMarked;
