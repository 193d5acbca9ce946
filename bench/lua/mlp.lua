-- Trains a multilayer perceptron by back-propagation: float arithmetic on arrays.
local abs = math.abs
local seed = 1

local function random()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647 - 0.5
end

local function zeros(count)
  local result = {}
  for i = 1, count do result[i] = 0.0 end
  return result
end

local Layer = {}
Layer.__index = Layer

function Layer.new(inputs, outputs)
  local weights = {}
  for o = 1, outputs do
    local row = {}
    for i = 1, inputs do row[i] = random() end
    weights[o] = row
  end
  return setmetatable({
    weights = weights, biases = zeros(outputs), output = zeros(outputs), input_error = zeros(inputs),
  }, Layer)
end

-- The activation is x / (1 + |x|), whose slope is (1 - |y|) squared.
function Layer:forward(input)
  for o = 1, #self.output do
    local row = self.weights[o]
    local sum = self.biases[o]
    for i = 1, #row do sum = sum + row[i] * input[i] end
    self.output[o] = sum / (1.0 + abs(sum))
  end
  return self.output
end

function Layer:backward(input, error, rate)
  local input_error = self.input_error
  for i = 1, #input_error do input_error[i] = 0.0 end
  for o = 1, #error do
    local row = self.weights[o]
    local slope = 1.0 - abs(self.output[o])
    local delta = error[o] * slope * slope
    local step = delta * rate
    for i = 1, #row do
      input_error[i] = input_error[i] + row[i] * delta
      row[i] = row[i] - input[i] * step
    end
    self.biases[o] = self.biases[o] - step
  end
  return input_error
end

local function main(epochs, samples)
  local first = Layer.new(16, 32)
  local second = Layer.new(32, 32)
  local third = Layer.new(32, 4)
  local input = zeros(16)
  local error = zeros(4)
  for _ = 1, epochs do
    local loss = 0.0
    for _ = 1, samples do
      for i = 1, 16 do input[i] = random() end
      local output = third:forward(second:forward(first:forward(input)))
      for o = 1, 4 do
        error[o] = output[o] - (input[o] * input[o + 4] + 0.5 * input[o + 8])
        loss = loss + error[o] * error[o]
      end
      local hidden_error = third:backward(second.output, error, 0.05)
      first:backward(input, second:backward(first.output, hidden_error, 0.05), 0.05)
    end
    print(string.format("loss %.9f", loss / samples))
  end
end

main(4, 5500)
