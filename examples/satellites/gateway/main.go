package main

func main() {
	println("gateway is up")
}
