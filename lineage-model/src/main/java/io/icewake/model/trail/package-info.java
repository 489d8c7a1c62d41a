@NullMarked
package io.icewake.model.trail;

import org.jspecify.annotations.NullMarked;
